"""Finds the label column, and shows how each column is understood."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from mlp.data.tables.categories import GAP, Categories
from mlp.data.tables.labels import read_labels
from mlp.data.tables.pixels import could_be_pictures, read_pictures
from mlp.data.tables.roles import LeftOut, role_of
from mlp.data.tables.spelling import label_rank, match_name
from mlp.data.tables.table import Cells, Table, sample_of
from mlp.data.tables.wording import counted, listed, quoted
from mlp.errors import LabError
from mlp.names import shortened

EXAMPLES = 3


class ColumnPreview(NamedTuple):
    name: str
    role: str  # "label", "number", "category", "pixel" or "left out"
    detail: str
    examples: str


def guess_label(table: Table) -> str | None:
    names = table.names
    if table.has_header:
        ranks = {name: rank for name in names if (rank := label_rank(name)) is not None}
        return min(ranks, key=ranks.__getitem__, default=None)
    # Pictures usually come label first, and then the last column is a corner, nearly all paper.
    if could_be_pictures(names[1:]):
        first, last = (_commonest_share(table.cells[name]) for name in (names[0], names[-1]))
        if last > 0.9 > first:
            return names[0]
    return names[-1]


def find_column(table: Table, wanted: str) -> str:
    """By its name, or its position from 1."""
    positions = {str(position): name for position, name in enumerate(table.names, start=1)}
    if name := match_name(wanted, table.names) or positions.get(wanted.strip()):
        return name
    raise LabError(f"There is no column {quoted(wanted)} among {listed(table.names, most=50)}.")


def understand(table: Table, label: str | None) -> list[ColumnPreview]:
    """A label that will not do is not an error here: its detail says why."""
    label = None if label is None else find_column(table, label)
    pictures = read_pictures(table, [name for name in table.names if name != label])
    pixels = set(pictures.names if pictures else ())
    previews = []
    for name, cells in table.cells.items():
        if name == label:
            role, detail = "label", _describe_label(cells, name)
        elif pictures:
            role, detail = ("pixel", "28 × 28") if name in pixels else ("left out", "not a pixel")
        else:
            role, detail = _describe(table, name)
        examples = [text for text in sample_of(cells, 50).unique().to_pylist() if text]
        previews.append(
            ColumnPreview(name, role, detail, " · ".join(map(shortened, examples[:EXAMPLES])))
        )
    return previews


def _commonest_share(cells: Cells) -> float:
    return float(pc.max(cells.value_counts().field("counts")).as_py() / len(cells))


def _describe_label(cells: Cells, name: str) -> str:
    try:
        classes, _ = read_labels(cells, name)
    except LabError as error:
        return str(error)
    detail = "1 class" if len(classes.names) == 1 else f"{len(classes.names)} classes"
    missing = int((classes.codes == GAP).sum())
    return f"{detail}; {counted(missing, 'row')} without one left out" if missing else detail


def _describe(table: Table, name: str) -> tuple[str, str]:
    found = role_of(table, name)
    if isinstance(found, LeftOut):
        return "left out", found.reason
    if isinstance(found, Categories):
        role, gaps = "category", found.codes == GAP
        details = [f"{len(found.names)} values"]
    else:
        role, gaps = "number", np.isnan(found.values)
        details = [f"{np.nanmin(found.values):.7g} to {np.nanmax(found.values):.7g}"]
        if found.assumed:
            details.append(found.assumed)
        if len(found.unreadable):
            example = quoted(found.unreadable[0].as_py())
            details.append(f"{len(found.unreadable):,} unreadable, such as {example}")
    if gaps.any():
        details.append(f"{counted(int(gaps.sum()), 'gap')} filled")
    return role, "; ".join(details)
