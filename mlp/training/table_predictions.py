"""A model's answers for the rows of a table, or for one row typed into a form."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mlp.data.columns import Column
from mlp.data.mnist import PIXELS
from mlp.data.tables.categories import GAP, every_category
from mlp.data.tables.encoding import encode
from mlp.data.tables.numbers import read_numbers
from mlp.data.tables.pixels import read_pictures
from mlp.data.tables.spelling import is_gap, match_name
from mlp.data.tables.table import Table, columns_of
from mlp.data.tables.understanding import guess_label
from mlp.data.tables.wording import counted, listed, quoted
from mlp.errors import LabError
from mlp.network.propagation import forward
from mlp.spreadsheets import csv_bytes
from mlp.training.model import Model

ROWS_AT_ONCE = 4096
FAR = 20  # deviations from the mean: more likely another unit than an unusual example


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table = field(repr=False)
    answers: list[str]
    confidences: list[float]
    notes: list[str]

    def to_csv(self) -> bytes:
        added = ["prediction", "confidence"]
        while set(added) & set(self.table.names):  # the file may be an earlier one of these
            added = [f"new {name}" for name in added]
        return csv_bytes([*self.table.names, *added], self._rows())

    def _rows(self) -> Iterator[Sequence[object]]:
        for part in _parts(len(self.table)):
            own = (cells[part].to_pylist() for cells in self.table.cells.values())
            confidences = [round(confidence, 4) for confidence in self.confidences[part]]
            yield from zip(*own, self.answers[part], confidences, strict=True)


def predict_table(model: Model, table: Table) -> Predictions:
    if model.settings.has_pictures:
        pixels, notes = _pixels(table)
        inputs: Iterator[Tensor] = (torch.from_numpy(pixels[part]) for part in _parts(len(table)))
    else:
        values, notes = _values(model.columns, table)
        inputs = (
            encode(model.columns, (own[part] for own in values), len(values[0][part]))
            for part in _parts(len(table))
        )
    answers, confidences = [], []
    for each in inputs:
        confidence, best = _probabilities(model, each).max(dim=1)
        answers += [model.classes[index] for index in best.tolist()]
        confidences += confidence.tolist()
    return Predictions(table, answers, confidences, [*table.notes, *notes])


def predict_row(model: Model, values: Mapping[str, float | str | None]) -> Tensor:
    """(classes,), the probability of each. None is a gap."""
    row = ["" if value is None else str(value).strip() for value in values.values()]
    table = Table(dict(zip(values, columns_of([row]), strict=True)), True, decimal_mark=".")
    return _probabilities(model, encode(model.columns, _values(model.columns, table)[0], 1))[0]


def _parts(rows: int) -> list[slice]:
    return [slice(start, start + ROWS_AT_ONCE) for start in range(0, rows, ROWS_AT_ONCE)]


def _probabilities(model: Model, inputs: Tensor) -> Tensor:
    return forward(model.network, model.scaling(inputs)).scores.softmax(dim=1)


def _pixels(table: Table) -> tuple[NDArray[np.uint8], list[str]]:
    label = guess_label(table) if len(table.names) > PIXELS else None
    pictures = read_pictures(table, [name for name in table.names if name != label])
    if pictures is None:
        raise LabError(f"This model reads pictures, so give it {PIXELS} columns of 0 to 255.")
    unsure = label and not table.has_header
    return pictures.pixels, pictures.notes + ([f"Took {label} for the label."] if unsure else [])


def _values(columns: Sequence[Column], table: Table) -> tuple[list[NDArray[Any]], list[str]]:
    if not columns:
        raise LabError("This model did not learn from a table.")
    values: list[NDArray[Any]] = []
    notes = []
    for column, name in zip(columns, _find(columns, table), strict=True):
        if column.categories:
            written = every_category(table.cells[name])
            codes = written.only(column.categories).codes
            values.append(codes)
            strange = (written.names[code] for code in np.unique(written.codes[codes == GAP]))
            if unseen := [text for text in strange if not is_gap(text)]:
                notes.append(
                    f"In {quoted(name)}, the model has never seen {listed(unseen, most=5)}, "
                    "and took each for a gap."
                )
            continue
        numbers = read_numbers(table.cells[name], table)
        values.append(numbers.values)
        notes += numbers.notes(name)
        if far := int((abs(numbers.values - column.mean) > FAR * column.deviation).sum()):
            notes.append(
                f"In {quoted(name)}, check the unit of {counted(far, 'number')} far from the "
                f"{column.mean:.4g} that is usual."
            )
    return values, notes


def _find(columns: Sequence[Column], table: Table) -> list[str]:
    """The table's name for each of the model's columns."""
    names = table.names
    if table.has_header:
        found = [match_name(column.name, names) for column in columns]
        missing = [column.name for column, name in zip(columns, found, strict=True) if not name]
        if not missing:
            return list(filter(None, found))
        if not all(column.name.startswith("column ") for column in columns):
            raise LabError(f"It lacks {counted(len(missing), 'column')}: {listed(missing)}.")
    places = [dict(column.places) for column in columns]
    if all(0 <= place.get(len(names), -1) < len(names) for place in places):
        return [names[place[len(names)]] for place in places]
    if len(names) == len(columns):
        return list(names)
    raise LabError(
        f"Its {counted(len(names), 'column')} cannot be matched by position, so add a header "
        f"that names {listed([column.name for column in columns])}."
    )
