"""Makes a data set of 28 × 28 pictures."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch

from mlp.data.dataset import Dataset, Kind, Split
from mlp.data.framing import Pixels
from mlp.data.mnist import SIDE
from mlp.data.splitting import Rows, split_rows

TRAIN, VALIDATION, TEST = range(3)


def shrink(grey: Pixels) -> Pixels:
    """All of the picture, squeezed into a square."""
    return np.asarray(cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)


def picture_dataset(
    examples: Split, parts: Rows, classes: Sequence[str], kind: Kind, notes: Sequence[str] = ()
) -> Dataset:
    """`parts` is where the source puts each example, which is respected as far as it can be."""
    labels, numbers = examples.labels.numpy(), dict[bytes, int]()
    groups = np.array(
        [numbers.setdefault(p.tobytes(), len(numbers)) for p in examples.inputs.numpy()]
    )
    rows, notes = split_rows(labels, groups, classes), list(notes)

    def has_every_class(chosen: Rows) -> bool:
        return len(np.unique(labels[chosen])) == len(classes)

    test = np.flatnonzero(parts == TEST)
    rest = np.flatnonzero(~np.isin(groups, groups[test]))
    if len(test) and has_every_class(rest):
        is_trained_on = np.isin(groups[rest], groups[parts == TRAIN])
        train, validation = rest[is_trained_on], rest[~is_trained_on]
        if not (has_every_class(train) and has_every_class(validation)):
            train, validation, more = (
                rest[chosen] for chosen in split_rows(labels[rest], groups[rest], classes)
            )
            train = np.concatenate([train, more])
        # A run may use only the first few, so they should not be in order of class.
        if not has_every_class(train[: len(train) // 2]):
            train = np.random.default_rng(0).permutation(train)
        rows = train, validation, test
        notes.append("Its own test pictures are the test part.")
        if copies := len(labels) - len(test) - len(rest):
            notes.append(f"Left out, as copies of test pictures: {copies:,}.")
    elif len(test):
        notes.append("Some class has only test pictures, so all the pictures were divided afresh.")
    first, second, third = (examples[torch.from_numpy(chosen)] for chosen in rows)
    return Dataset(first, second, third, tuple(classes), kind, notes=tuple(notes))
