"""Recognises a table whose rows are pictures of 28 × 28."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlp.data.mnist import PIXELS
from mlp.data.tables.numbers import read_numbers
from mlp.data.tables.roles import LeftOut, role_of
from mlp.data.tables.table import Table
from mlp.data.tables.wording import counted

MOST_OTHER_COLUMNS = 10
DIGITS = re.compile(r"\d{1,9}")


class Pictures(NamedTuple):
    names: list[str]  # of the pixels' columns
    pixels: NDArray[np.uint8]  # (rows, PIXELS)
    notes: list[str]


def could_be_pictures(names: Sequence[str]) -> bool:
    return PIXELS <= len(names) <= PIXELS + MOST_OTHER_COLUMNS


def read_pictures(table: Table, names: Sequence[str]) -> Pictures | None:
    """If these columns are 784 pixels, perhaps with an identifier or two."""
    chosen = _pixel_columns(table, names) if could_be_pictures(names) else []
    if len(chosen) != PIXELS:
        return None
    # The scale is known only at the end, and two copies in bytes are half of one in floats.
    as_written, stretched = (np.zeros((PIXELS, len(table)), np.uint8) for _ in range(2))
    highest, gaps, fractions = 0.0, 0, False
    for index, name in enumerate(chosen):
        values = read_numbers(table.cells[name], table).values
        missing = np.isnan(values)
        values[missing] = 0
        gaps += int(missing.sum())
        highest = max(highest, values.max())
        if values.min() < 0 or highest > 255 or gaps > len(table) * PIXELS / 10:
            return None
        as_written[index] = values.round()
        fractions = fractions or bool((as_written[index] != values).any())
        if highest <= 1:
            stretched[index] = (255 * values).round()
    if fractions and 1 < highest < 128:  # measurements, which rounding would spoil
        return None
    pixels = np.ascontiguousarray((stretched if highest <= 1 else as_written).T)
    notes = [f"Took {counted(gaps, 'missing or unreadable pixel')} to be 0."] if gaps else []
    return Pictures(chosen, pixels, notes)


def _pixel_columns(table: Table, names: Sequence[str]) -> list[str]:
    """Those named alike, such as pixel0 or 1x1, in the order of their numbers."""
    pattern = Counter(map(_pattern, names)).most_common(1)[0][0]
    alike = [name for name in names if _pattern(name) == pattern]
    if len(alike) >= PIXELS:
        names = sorted(alike, key=lambda name: [*map(int, DIGITS.findall(name))])
    extra = len(names) - PIXELS
    ends = [*names[:extra], *names[PIXELS:]]
    # A picture's corner is often always the same, which is no reason to drop it.
    roles = {name: role_of(table, name) for name in ends}
    unfit = [
        n for n, r in roles.items() if isinstance(r, LeftOut) and r.reason != "always the same"
    ]
    return [name for name in names if name not in unfit]


def _pattern(name: str) -> str:
    return DIGITS.sub("0", name.casefold())
