"""Gathers a column's cells into the different things that they name."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlp.data.tables.spelling import GAPS, key_of, tidied
from mlp.data.tables.table import Cells, as_array

GAP = -1
CODE = re.compile("[A-Z]{2,4}")


class Categories(NamedTuple):
    names: tuple[str, ...]  # each in its commonest spelling
    codes: NDArray[np.int32]  # for each row, an index into `names`, or GAP

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes[self.codes != GAP], minlength=len(self.names))

    def only(self, names: Collection[str]) -> "Categories":
        """Renumbered in the order given. Any other becomes a gap."""
        position = {key_of(name): index for index, name in enumerate(names)}
        new = [position.get(key_of(name), GAP) for name in self.names]
        return Categories(tuple(names), np.array([*new, GAP], np.int32)[self.codes])


def every_category(cells: Cells) -> Categories:
    """With nothing yet taken for a gap."""
    encoded = cells.dictionary_encode()
    texts, which = encoded.dictionary.to_pylist(), as_array(encoded.indices)
    keys = list(map(key_of, texts))
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for key, text, count in zip(keys, texts, np.bincount(which).tolist(), strict=True):
        spellings[key][tidied(text)] += count
    position = {key: index for index, key in enumerate(spellings)}
    names = tuple(each.most_common(1)[0][0] for each in spellings.values())
    return Categories(names, np.array([position[key] for key in keys], np.int32)[which])


def without_gaps(found: Categories, keep: Collection[str] = ()) -> Categories:
    """NA is a name among other codes, such as EU and AS, and so is a minus beside a plus."""
    real = [name for name in found.names if key_of(name) not in GAPS]
    keep = set(keep)
    if all(map(CODE.fullmatch, real)) and sum(len(name) == 2 for name in real) > 1:
        keep.add("NA")
    if "+" in real:
        keep |= {"-", "--"}
    return found.only([name for name in found.names if name in keep or key_of(name) not in GAPS])
