"""Divides a user's examples into training, validation and test parts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlp.errors import LabError

Rows = NDArray[np.int64]

HELD_OUT_SHARE = 0.15  # for validation, and as much again for the test
MOST_CLASSES = 100
FEWEST_EXAMPLES = 10
FEWEST_OF_A_CLASS = 3  # one for each part


def split_rows(labels: Rows, groups: Rows, classes: Sequence[str]) -> tuple[Rows, Rows, Rows]:
    """The rows of each part, shuffled the same way every time, with each class in proportion.

    Rows with the same number in `groups` are identical. They stay in one part, or the network
    would be tested on what it has been shown. A class too rare to share out is only trained on.
    """
    _check_classes(classes)
    random = np.random.default_rng(0)
    order = random.permutation(len(labels))
    _, first, group_of, sizes = np.unique(
        groups[order], return_index=True, return_inverse=True, return_counts=True
    )
    part_of = np.zeros(len(first), int)
    for label in range(len(classes)):
        own = np.flatnonzero(labels[order[first]] == label)
        if len(own) >= FEWEST_OF_A_CLASS:
            own = random.permutation(own)
            part_of[own] = _parts(sizes[own])
    # Identical rows may differ in their labels, so a group counts for each class that is in it.
    pairs = np.unique(group_of * len(classes) + labels[order])
    shareable = (np.bincount(pairs % len(classes)) >= FEWEST_OF_A_CLASS).sum()
    if len(first) < FEWEST_EXAMPLES or shareable < 2 or not part_of.any():
        raise LabError(
            f"There are too few examples: {len(first):,} different ones. It takes at least "
            f"{FEWEST_EXAMPLES}, with {FEWEST_OF_A_CLASS} or more in each of two classes."
        )
    train, validation, test = (order[part_of[group_of] == part] for part in range(3))
    return train, validation, test


def _check_classes(classes: Sequence[str]) -> None:
    if len(classes) == 1:
        raise LabError(f"There is only one class, {classes[0]!r}. It takes two to tell apart.")
    if len(classes) > MOST_CLASSES:
        raise LabError(f"There are {len(classes):,} classes. The limit is {MOST_CLASSES}.")


def _parts(sizes: Rows) -> Rows:
    """For one class's groups: 1 is validation, 2 is test, and 0, for the rest, is training."""
    wanted = HELD_OUT_SHARE * sizes.sum()
    # A group that would fill a held-out part by itself goes last, and so to training.
    order = np.argsort(sizes > max(1, wanted / 2), kind="stable")
    middles = sizes[order].cumsum() - sizes[order] / 2
    validation = np.clip(np.searchsorted(middles, wanted), 1, len(sizes) - 2)
    test = np.clip(np.searchsorted(middles, 2 * wanted), validation + 1, len(sizes) - 1)
    parts = np.zeros(len(sizes), np.int64)
    parts[order[:validation]], parts[order[validation:test]] = 1, 2
    return parts
