"""Turns a table into a data set, learning how to do so from its training part alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from mlp.data.columns import Column
from mlp.data.dataset import Dataset, Kind, Split
from mlp.data.handwritten import kind_of
from mlp.data.mnist import PIXELS
from mlp.data.splitting import FEWEST_EXAMPLES, Rows, split_rows
from mlp.data.tables.categories import GAP, Categories
from mlp.data.tables.labels import read_labels
from mlp.data.tables.limits import check_encoded_size
from mlp.data.tables.numbers import Numbers
from mlp.data.tables.pixels import MOST_OTHER_COLUMNS, Pictures, read_pictures
from mlp.data.tables.roles import LeftOut, role_of
from mlp.data.tables.table import Table
from mlp.data.tables.understanding import find_column
from mlp.data.tables.wording import listed
from mlp.errors import LabError

FURTHEST = 1e6  # deviations from the mean, so that a wild value cannot overflow the network


def table_dataset(table: Table, label: str, leave_out: Collection[str] = ()) -> Dataset:
    label = find_column(table, label)
    if len(table) < FEWEST_EXAMPLES:
        raise LabError(f"There are too few rows: {len(table)}, and it takes {FEWEST_EXAMPLES}.")
    classes, notes = read_labels(table.cells[label], label)
    unwanted = {find_column(table, name) for name in leave_out}
    others = [name for name in table.names if name != label]
    reasons = {name: "as you asked" for name in others if name in unwanted}
    names = [name for name in others if name not in unwanted]
    if pictures := read_pictures(table, names):
        reasons |= dict.fromkeys(sorted(set(names) - set(pictures.names)), "not a pixel")
        dataset = _picture_dataset(pictures, classes)
    else:
        dataset = _column_dataset(table, label, names, classes, reasons)
        if abs(len(names) - PIXELS) <= MOST_OTHER_COLUMNS:
            notes.append(f"It is not shown as pictures, which take {PIXELS} columns of 0 to 255.")
    notes = [*table.notes, *notes, *_left_out(reasons), *dataset.notes]
    return replace(dataset, notes=tuple(notes))


def encode(columns: Sequence[Column], values: Iterable[NDArray[Any]], rows: int) -> torch.Tensor:
    """`values` has numbers or category codes for each column. A gap is the mean or commonest."""
    inputs = np.zeros((rows, sum(column.inputs for column in columns)), np.float32)
    start = 0
    for column, own in zip(columns, values, strict=True):
        if column.categories:
            inputs[np.arange(rows), start + np.where(own == GAP, 0, own)] = 1
        else:
            standard = (own - column.mean) / column.deviation
            inputs[:, start] = np.where(np.isnan(own), 0, standard.clip(-FURTHEST, FURTHEST))
        start += column.inputs
    return torch.from_numpy(inputs)


def _picture_dataset(pictures: Pictures, classes: Categories) -> Dataset:
    seen: dict[bytes, int] = {}
    groups = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in pictures.pixels])
    train, validation, test = (
        Split(torch.from_numpy(pictures.pixels[rows]), _labels(classes, rows))
        for rows in _split(classes, groups)
    )
    kind = kind_of(train.inputs)
    return Dataset(train, validation, test, classes.names, kind, notes=tuple(pictures.notes))


def _column_dataset(
    table: Table, label: str, names: list[str], classes: Categories, reasons: dict[str, str]
) -> Dataset:
    """Adds to `reasons` the columns that it leaves out."""
    used: dict[str, Numbers | Categories] = {}
    for name in names:
        role = role_of(table, name)
        if isinstance(role, LeftOut):
            reasons[name] = role.reason
        else:
            used[name] = role
    _check_any(used, reasons)
    sizes = (len(role.names) if isinstance(role, Categories) else 1 for role in used.values())
    check_encoded_size(len(table), sum(sizes))
    parts = _split(classes, _groups(map(_values, used.values()), len(table)))

    columns, values, notes = [], [], []
    for name, role in used.items():
        if column := _fit(name, role, parts[0]):
            columns.append(replace(column, places=_places(table, name, label)))
            values.append(
                role.only(column.categories).codes if isinstance(role, Categories) else role.values
            )
            notes += role.notes(name) if isinstance(role, Numbers) else []
        else:
            reasons[name] = "empty in the training part"
    _check_any(columns, reasons)
    train, validation, test = (
        Split(encode(columns, (own[rows] for own in values), len(rows)), _labels(classes, rows))
        for rows in parts
    )
    return Dataset(train, validation, test, classes.names, Kind.TABLE, tuple(columns), tuple(notes))


def _values(role: Numbers | Categories) -> NDArray[Any]:
    return role.codes if isinstance(role, Categories) else role.values


def _check_any(used: Collection[object], reasons: Mapping[str, str]) -> None:
    if not used:
        why = _left_out(reasons) or ["Separate columns with commas, semicolons or tabs."]
        raise LabError(" ".join(["There is no column to learn from besides the label.", *why]))


def _left_out(reasons: Mapping[str, str]) -> list[str]:
    names = defaultdict(list)
    for name, reason in reasons.items():
        names[reason].append(name)
    return [f"Left out {listed(each)}: {reason}." for reason, each in names.items()]


def _groups(columns: Iterable[NDArray[Any]], rows: int) -> Rows:
    """Each row's first identical row, which does not depend on the order of the columns."""
    groups = np.zeros(rows, np.int64)
    for values in columns:
        _, codes = np.unique(values, return_inverse=True)
        _, first, which = np.unique(groups * rows + codes, return_index=True, return_inverse=True)
        groups = first[which]
        if len(first) == rows:
            break
    return groups


def _split(classes: Categories, groups: Rows) -> list[Rows]:
    labelled = np.flatnonzero(classes.codes != GAP)
    labels = classes.codes[labelled].astype(np.int64)
    return [labelled[rows] for rows in split_rows(labels, groups[labelled], classes.names)]


def _labels(classes: Categories, rows: Rows) -> torch.Tensor:
    return torch.from_numpy(classes.codes[rows]).long()


def _fit(name: str, role: Numbers | Categories, training: Rows) -> Column | None:
    if isinstance(role, Categories):
        counts = role._replace(codes=role.codes[training]).counts()
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return Column(name, tuple(role.names[code] for code in order)) if len(order) else None
    values = role.values[training]
    known = values[~np.isnan(values)]
    if not len(known):
        return None
    deviation = float(known.std()) if np.ptp(known) > 1e-100 else 1.0
    return Column(name, mean=float(known.mean()), deviation=deviation)


def _places(table: Table, name: str, label: str) -> tuple[tuple[int, int], ...]:
    """In a file laid out as this one is, with its label and without."""
    names = table.names
    index = names.index(name)
    return (len(names), index), (len(names) - 1, index - (names.index(label) < index))
