"""Digits that an owner has labelled: only the 28 × 28 pixels, never the photo they came from."""

from typing import NamedTuple

import numpy as np
import torch

from mlp.data.dataset import Split
from mlp.data.framing import Pixels
from mlp.data.mnist import SIDE
from mlp.errors import LabError
from mlp.runs.database import transaction

MOST_CORRECTIONS = 1000


class Correction(NamedTuple):
    id: int
    label: int
    pixels: Pixels


def add_correction(owner: str, pixels: Pixels, label: int) -> None:
    """Correcting the same picture again replaces its label."""
    with transaction() as database:
        database.execute(
            "INSERT OR REPLACE INTO corrections (owner, label, pixels) VALUES (?, ?, ?)",
            (owner, label, pixels.tobytes()),
        )
        count = database.execute("SELECT count(*) FROM corrections WHERE owner = ?", (owner,))
        if count.fetchone()[0] > MOST_CORRECTIONS:
            raise LabError(f"You have {MOST_CORRECTIONS:,} corrections, the limit. Remove some.")


def remove_correction(owner: str, correction: int) -> None:
    with transaction() as database:
        database.execute("DELETE FROM corrections WHERE owner = ? AND id = ?", (owner, correction))


def corrections_of(owner: str) -> list[Correction]:
    """Newest first."""
    with transaction() as database:
        rows = database.execute(
            "SELECT id, label, pixels FROM corrections WHERE owner = ? ORDER BY id DESC", (owner,)
        ).fetchall()
    return [
        Correction(number, label, np.frombuffer(pixels, np.uint8).reshape(SIDE, SIDE))
        for number, label, pixels in rows
    ]


def as_examples(corrections: list[Correction]) -> Split:
    pixels = np.stack([correction.pixels.ravel() for correction in corrections])
    return Split(torch.from_numpy(pixels), torch.tensor([c.label for c in corrections]))
