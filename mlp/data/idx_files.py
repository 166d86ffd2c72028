"""Reads one file in IDX, the format that MNIST and its kin come in."""

import gzip
import math
import struct
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

import torch
from torch import Tensor

from mlp.errors import LabError

MOST_IDX_BYTES = 250_000_000  # of one file, unpacked
MOST_IDX_EXAMPLES = 300_000


class File(NamedTuple):
    """In a folder or in a ZIP."""

    name: str  # with its folders, joined by /
    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, path: Path, name: str | None = None) -> "File":
        return cls(name or path.name, path.stat().st_size, lambda: path.open("rb"))


def read_idx(file: File) -> Tensor:
    """Gzipped or not, whatever its name says: browsers unpack files without renaming them."""
    try:
        with file.open() as stream:
            is_packed = stream.read(2) == b"\x1f\x8b"
            stream.seek(0)
            return _parse_idx(gzip.GzipFile(fileobj=stream) if is_packed else stream)
    except (EOFError, gzip.BadGzipFile, zlib.error, struct.error):
        reason = "it is truncated or damaged."
    except OSError as error:
        reason = f"{error.strerror}."
    except LabError as error:
        reason = str(error)
    raise LabError(f"Cannot read {file.name}: {reason}")


def _parse_idx(stream: IO[bytes] | gzip.GzipFile) -> Tensor:
    zeros, number_type, dimensions = struct.unpack(">HBB", stream.read(4))
    if (zeros, number_type) != (0, 8) or not dimensions:
        raise LabError("it is not an IDX file of unsigned bytes.")
    shape = struct.unpack(f">{dimensions}I", stream.read(4 * dimensions))
    size = math.prod(shape)
    if not size:
        raise LabError("it is empty.")
    if size > MOST_IDX_BYTES or shape[0] > MOST_IDX_EXAMPLES:
        raise LabError(
            f"it is too large: the limit is {MOST_IDX_EXAMPLES:,} examples, "
            f"and {MOST_IDX_BYTES // 10**6} MB unpacked."
        )
    content = bytearray(stream.read(size + 1))  # reaching the end makes gzip verify its checksum
    if len(content) != size:
        raise EOFError
    return torch.frombuffer(content, dtype=torch.uint8).view(shape)
