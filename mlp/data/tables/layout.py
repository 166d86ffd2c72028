"""Finds the table among a file's cells, and names its columns."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlp.data.tables.limits import SPARE_ROWS, check_size
from mlp.data.tables.margins import Margins, Row
from mlp.data.tables.numbers import decimal_mark_in
from mlp.data.tables.spelling import tidied
from mlp.data.tables.table import Cells, Table, as_array, sample_of
from mlp.data.tables.wording import counted, quoted
from mlp.errors import LabError

Rows = NDArray[np.intp]

EDGE_ROWS = 40  # at the top and the bottom, where something other than data may be
SAMPLED_ROWS = 120


def find_table(columns: list[Cells]) -> Table:
    """Works on `columns` in place, so that a large table is not held twice."""
    height = len(columns[0]) if columns else 0
    check_size(height, len(columns), SPARE_ROWS)
    lengths, reaches = _trim(columns, height)
    rows = np.flatnonzero(reaches)
    if not len(rows):
        raise LabError("It is empty.")

    spread = rows[np.linspace(0, len(rows) - 1, SAMPLED_ROWS).astype(int)]
    sampled = np.unique(np.concatenate([rows[:EDGE_ROWS], spread, rows[-EDGE_ROWS:]]))
    sample = _texts(columns, sampled)
    margins = Margins(sample)
    header, start = margins.header_and_start(sample[:EDGE_ROWS])
    above = [row for index, row in enumerate(sample[:start]) if index != header]
    below: list[Row] = []
    for row in reversed(sample[start + 1 :][-EDGE_ROWS:]):
        if not (margins.is_remark(row) or margins.is_total(row)):
            break
        below.insert(0, row)

    body = rows[start : len(rows) - len(below)]
    names = None if header is None else sample[header]
    if names is not None:
        body = _without_repeats(names, columns, body)
    if not len(body):
        raise LabError("It has a header but no rows.")
    check_size(len(body), 0)
    width = int(np.median(lengths[body]) if header is None else lengths[rows[header]])
    if len(long := body[reaches[body] > width]):
        raise LabError(
            f"The row {_describe(_texts(columns, long[:1])[0])} has {reaches[long[0]]} cells "
            f"where {width} were expected, so name every column, and put quotes round any cell "
            "that holds the separator."
        )

    notes = [
        f"Skipped {counted(len(skipped), 'row')} {where} the data: {_describe(skipped[0])}."
        for where, skipped in (("above", above), ("below", below))
        if skipped
    ]
    reach = int(reaches[body].max())
    if header is None and reach < width:
        notes.append(f"Nothing is written after column {reach}, so that counts as the last.")
        width = reach
    if len(short := body[lengths[body] < reach]):
        notes.append(
            f"Took the cells missing from {counted(len(short), 'short row')} to be the last "
            f"ones, as in {_describe(_texts(columns, short[:1])[0])}."
        )
    del columns[width:]
    cells = _named(columns, names, body)
    some = (text for each in cells.values() for text in sample_of(each, 20).to_pylist())
    return Table(cells, header is not None, decimal_mark_in(some), notes=tuple(notes))


def _trim(columns: list[Cells], height: int) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Removes spaces. Returns how many cells each row has, and how far its filled ones reach."""
    lengths, reaches = np.zeros(height, np.int16), np.zeros(height, np.int16)
    for index, cells in enumerate(columns):
        lengths += as_array(cells.is_valid())
        columns[index] = pc.utf8_trim_whitespace(cells.fill_null(""))
        reaches[as_array(pc.binary_length(columns[index])) > 0] = index + 1
    return lengths, reaches


def _texts(columns: Sequence[Cells], rows: Rows) -> list[Row]:
    return list(zip(*(cells.take(rows).to_pylist() for cells in columns), strict=True))


def _describe(row: Row) -> str:
    return quoted(", ".join(filter(None, row)))


def _without_repeats(header: Row, columns: Sequence[Cells], rows: Rows) -> Rows:
    """Files joined end to end have a header each."""
    repeats = rows
    for name, cells in zip(header, columns, strict=True):
        if len(repeats := repeats[as_array(pc.equal(cells.take(repeats), name))]) == 0:
            break
    return np.setdiff1d(rows, repeats, assume_unique=True)


def _named(columns: list[Cells], header: Row | None, rows: Rows) -> dict[str, Cells]:
    named: dict[str, Cells] = {}
    for index in range(len(columns)):
        cells, columns[index] = columns[index].take(rows), None
        written = tidied(header[index]) if header else ""
        is_margin = header is not None and not written
        if is_margin and not pc.max(pc.binary_length(cells)).as_py():
            continue
        name = first = written or f"column {index + 1}"
        copy = 1
        while name in named:
            copy += 1
            name = f"{first} ({copy})"
        named[name] = cells
    return named
