"""Digits that students draw on request. None is shown or used until the teacher has approved it."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from mlp.data.dataset import Split
from mlp.data.framing import Pixels
from mlp.data.mnist import DIGITS, SIDE
from mlp.errors import LabError
from mlp.runs.database import transaction

MOST_EACH = 30


class Sample(NamedTuple):
    id: int
    writer: str
    label: int
    is_approved: bool
    pixels: Pixels


def samples(writer: str | None = None) -> list[Sample]:
    with transaction() as database:
        query = "SELECT * FROM handwriting WHERE owner = coalesce(?, owner) ORDER BY id"
        rows = database.execute(query, (writer,)).fetchall()
    return [
        Sample(number, owner, label, bool(ok), np.frombuffer(pixels, np.uint8).reshape(SIDE, SIDE))
        for number, owner, label, ok, pixels in rows
    ]


def prompt_for(writer: str, drawn: Sequence[Sample]) -> int | None:
    """The digit that they have drawn least, in an order of their own. None when that is enough."""
    counts = Counter(sample.label for sample in drawn)
    order = random.Random(writer).sample(range(len(DIGITS)), len(DIGITS))
    return min(order, key=counts.__getitem__) if len(drawn) < MOST_EACH else None


def add_sample(writer: str, pixels: Pixels) -> None:
    """Of the digit that they were asked for."""
    if (label := prompt_for(writer, samples(writer))) is None:
        raise LabError(f"You have drawn {MOST_EACH}, which is plenty.")
    with transaction() as database:
        database.execute(
            "INSERT INTO handwriting (owner, label, is_approved, pixels) VALUES (?, ?, 0, ?)",
            (writer, label, pixels.tobytes()),
        )


def approve(up_to: int) -> None:
    """Not any that came in after those that the teacher was looking at."""
    with transaction() as database:
        database.execute("UPDATE handwriting SET is_approved = 1 WHERE id <= ?", (up_to,))


def remove_sample(number: int) -> None:
    with transaction() as database:
        database.execute("DELETE FROM handwriting WHERE id = ?", (number,))


def as_examples(chosen: Sequence[Sample]) -> Split:
    pixels = np.stack([sample.pixels.ravel() for sample in chosen])
    return Split(torch.from_numpy(pixels), torch.tensor([sample.label for sample in chosen]))


def split_by_writer(approved: Sequence[Sample]) -> tuple[Split, Split]:
    """To learn from, and to test on. No writer is in both, or the test would be too easy."""
    writers = sorted({sample.writer for sample in approved})
    if len(writers) < 2:
        raise LabError("It takes approved drawings from at least two students.")
    tested = set(writers[1::2])
    return (
        as_examples([sample for sample in approved if sample.writer not in tested]),
        as_examples([sample for sample in approved if sample.writer in tested]),
    )
