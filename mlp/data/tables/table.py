"""A table as its author wrote it: named columns of text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from mlp.data.tables.limits import SPARE_ROWS, check_size

# One column, as an Arrow array of strings: a sixth of the memory of Python's, and far quicker.
Cells: TypeAlias = Any

ROWS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Table:
    cells: Mapping[str, Cells] = field(repr=False)  # by name, without the spaces round them
    has_header: bool
    decimal_mark: str | None = None  # if any of its numbers shows which it is
    separator: str | None = None
    notes: tuple[str, ...] = ()  # for the user: what was skipped or assumed in reading it

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.cells)

    def __len__(self) -> int:
        return len(next(iter(self.cells.values())))


def columns_of(rows: Iterable[Sequence[str]]) -> list[Cells]:
    """A row that ends early has nulls, which tells it from one with empty cells."""
    remaining = iter(rows)
    columns: list[list[Cells]] = []
    done = 0
    while batch := list(islice(remaining, ROWS_AT_ONCE)):
        width = max(len(columns), *map(len, batch))
        check_size(done + len(batch), width, SPARE_ROWS)
        columns += [[pa.nulls(done, pa.string())] for _ in range(width - len(columns))]
        for pieces, cells in zip_longest(columns, zip_longest(*batch)):
            pieces.append(pa.array(cells or [None] * len(batch), pa.string()))
        done += len(batch)
    columns.reverse()
    return [pa.concat_arrays(columns.pop()) for _ in range(len(columns))]


def sample_of(cells: Cells, size: int) -> Cells:
    """From all over the column, since a file is often sorted."""
    if len(cells) <= size:
        return cells
    return cells.take(np.linspace(0, len(cells) - 1, size).astype(int))


def as_array(values: Any) -> Any:
    return values.to_numpy(zero_copy_only=False)
