"""Drawings for classes that an owner has named, kept until the owner removes them."""

import numpy as np

from mlp.data.framing import Pixels
from mlp.data.mnist import SIDE
from mlp.errors import LabError
from mlp.runs.database import transaction

MOST_SKETCHES = 2000
MOST_CLASSES = 40


def add_sketch(owner: str, name: str, pixels: Pixels) -> None:
    with transaction() as database:
        database.execute(
            "INSERT INTO sketches (owner, name, pixels) VALUES (?, ?, ?)",
            (owner, name, pixels.tobytes()),
        )
        count = "SELECT count(*), count(DISTINCT name) FROM sketches WHERE owner = ?"
        sketches, classes = database.execute(count, (owner,)).fetchone()
        if sketches > MOST_SKETCHES or classes > MOST_CLASSES:
            raise LabError(f"The limit is {MOST_SKETCHES:,} drawings, in {MOST_CLASSES} classes.")


def remove_sketches(owner: str, name: str, newest: int = MOST_SKETCHES) -> None:
    with transaction() as database:
        database.execute(
            "DELETE FROM sketches WHERE id IN "
            "(SELECT id FROM sketches WHERE owner = ? AND name = ? ORDER BY id DESC LIMIT ?)",
            (owner, name, newest),
        )


def sketches_of(owner: str) -> dict[str, list[Pixels]]:
    """By class, oldest first."""
    sketches: dict[str, list[Pixels]] = {}
    with transaction() as database:
        query = "SELECT name, pixels FROM sketches WHERE owner = ? ORDER BY id"
        for name, pixels in database.execute(query, (owner,)):
            picture = np.frombuffer(pixels, np.uint8).reshape(SIDE, SIDE)
            sketches.setdefault(name, []).append(picture)
    return sketches
