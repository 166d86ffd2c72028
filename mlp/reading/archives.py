"""The files in a ZIP, each unpacked in memory when it is asked for."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from mlp.data.idx import is_clutter, refuse_if_too_many
from mlp.data.idx_files import File
from mlp.errors import LabError

MOST_ZIP_BYTES = 1_000_000_000
MOST_UNPACKED_BYTES = 2_000_000_000
DAMAGED = "The ZIP is truncated or damaged, or is not a ZIP file."


@contextmanager
def files_in_zip(content: bytes | Path) -> Iterator[list[File]]:
    try:
        size = len(content) if isinstance(content, bytes) else content.stat().st_size
        if size > MOST_ZIP_BYTES:
            raise LabError(f"The ZIP is too large: the limit is {MOST_ZIP_BYTES // 10**6:,} MB.")
        archive = _open(io.BytesIO(content) if isinstance(content, bytes) else content)
    except OSError as error:
        raise LabError(f"Cannot read the ZIP: {error.strerror}.") from None
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise LabError(DAMAGED) from None
    with archive:
        _check(archive.infolist())
        files = []
        for entry in archive.infolist():
            steps = [s for s in entry.filename.replace("\\", "/").split("/") if s != "."]
            if steps and steps[-1] and not any(map(is_clutter, steps)):
                name = "/".join(filter(None, steps))
                files.append(File(name, entry.file_size, partial(_member, archive, entry)))
        refuse_if_too_many(len(files))
        try:
            yield files
        except zipfile.BadZipFile:
            raise LabError(DAMAGED) from None


def _open(source: IO[bytes] | Path) -> zipfile.ZipFile:
    """Many ZIPs don't say how names are encoded: a Mac's, and Chinese or Western Windows's."""
    for encoding in ("utf-8", "gb2312"):
        with suppress(UnicodeDecodeError):
            return zipfile.ZipFile(source, metadata_encoding=encoding)
    return zipfile.ZipFile(source, metadata_encoding="cp850")


def _check(entries: list[zipfile.ZipInfo]) -> None:
    if any(entry.flag_bits & 1 for entry in entries):
        raise LabError("The ZIP is encrypted. Make one without a password.")
    # Python cannot unpack the other methods a bounded piece at a time.
    if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise LabError("The ZIP is packed in an unusual way. Make one with the Deflate method.")
    if sum(entry.file_size for entry in entries) > MOST_UNPACKED_BYTES:
        raise LabError(
            f"The ZIP unpacks to too much: the limit is {MOST_UNPACKED_BYTES // 10**6:,} MB."
        )


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(entry)
    except (ValueError, NotImplementedError, OverflowError):
        raise zipfile.BadZipFile from None
