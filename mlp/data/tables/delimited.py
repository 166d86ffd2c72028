"""Cuts a text file into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import chardet
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mlp.data.tables.limits import SPARE_ROWS, check_size
from mlp.data.tables.table import Cells, columns_of
from mlp.errors import LabError

# Offered more, the detector mistakes these for them: a table has little text to judge by.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030")
SEPARATORS = "\t;|,"  # a tie goes to the earlier, as commas may be decimal ones
SEPARATOR_LINE = re.compile(rb'\A"?sep=.?"?[,;]*(?=[\r\n])', re.IGNORECASE)  # a hint for Excel
SAMPLE_BYTES = 500_000
SAMPLE_ROWS = 200


def read_delimited(content: bytes) -> tuple[list[Cells], str, list[str]]:
    """Its columns from the first line to the last, its separator, and notes."""
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    encoding = found["encoding"]
    if encoding is None:
        raise LabError("It is not a table, so save it as CSV, TSV or Excel (.xlsx).")
    if encoding != "ascii":  # most large files are, and this spares them a copy
        content = content.decode(encoding, errors="replace").encode()
    content = SEPARATOR_LINE.sub(b"", content)
    notes = []
    if not encoding.lower().startswith(("utf", "ascii")):
        notes.append(f"It was read as {encoding}; if names look wrong, save it as CSV UTF-8.")

    check_size(content.count(b"\n") or content.count(b"\r"), 1, SPARE_ROWS)
    try:
        separator, width = _separator(content[:SAMPLE_BYTES])
        check_size(0, width)
        columns = _columns(content, separator, width)
    except csv.Error:
        raise LabError("A cell is far too long, perhaps because a quote is never closed.") from None
    if content.count(b'"') % 2:
        _check_quotes(columns, separator)
    return columns, separator, notes


def _rows(content: bytes, separator: str) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8", errors="ignore", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(start: bytes) -> tuple[str, int]:
    """The one that cuts most rows into the same number of cells, and that number."""
    fits = {}
    for separator in f"{SEPARATORS} ":
        widths: Counter[int] = Counter()
        with suppress(csv.Error):  # the wrong separator can make one cell of everything
            rows = (row for row in _rows(start, separator) if "".join(row).strip())
            widths.update(map(len, islice(rows, SAMPLE_ROWS)))
        total = max(widths.total(), 1)
        del widths[1]
        width, agreeing = max(widths.items(), key=lambda pair: pair[::-1], default=(1, 0))
        fits[separator] = (agreeing + widths.total()) / (2 * total), width
    best = max(SEPARATORS, key=lambda separator: fits[separator][0])
    if fits[best][0] > 0.25:
        return best, fits[best][1]
    return (" ", fits[" "][1]) if fits[" "][0] > 0.9 and fits[" "][1] > 2 else (best, 1)


def _columns(content: bytes, separator: str, width: int) -> list[Cells]:
    # Arrow is much the quicker, but takes only rows of one length, with no space before a quote.
    if separator != " " and f'{separator} "'.encode() not in content:
        names = [str(index) for index in range(width)]
        with suppress(pa.ArrowInvalid):
            columns = pyarrow.csv.read_csv(
                pa.BufferReader(content),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 22),
                pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            ).columns
            return [columns.pop(0).combine_chunks() for _ in names]
    return columns_of(_rows(content, separator))


def _check_quotes(columns: list[Cells], separator: str) -> None:
    """A quote left open swallows the rows after it."""
    for cells in columns:
        for cell in cells.filter(pc.match_substring(cells, "\n")).to_pylist():
            first, _, rest = cell.partition("\n")
            if rest.count(separator) >= max(len(columns) - 1, 1):
                raise LabError(f"The quote before {first.strip()[:40]!r} is never closed.")
