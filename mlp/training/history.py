"""A run's curves, thinned so that they stay small however long it goes on."""

from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from mlp.training.evaluation import Score

MOST_POINTS = 600


class Point(NamedTuple):
    """Scores on two fixed samples."""

    step: int
    train: Score
    validation: Score
    seconds: float


class EpochEnd(NamedTuple):
    """The score on the whole validation set."""

    step: int
    validation: Score


@dataclass(frozen=True)
class History:
    points: tuple[Point, ...] = ()
    epochs: tuple[EpochEnd, ...] = ()

    def __add__(self, later: "History") -> "History":
        return History(_joined(self.points, later.points), _joined(self.epochs, later.epochs))


Entry = TypeVar("Entry", bound=Point | EpochEnd)


def _joined(earlier: tuple[Entry, ...], later: tuple[Entry, ...]) -> tuple[Entry, ...]:
    entries = tuple({entry.step: entry for entry in (*earlier, *later)}.values())
    if len(entries) <= MOST_POINTS:
        return entries
    even_gap = entries[-1].step / (MOST_POINTS / 3)
    kept: list[Entry] = [entries[0]]
    for entry in entries[1:-1]:
        # Early points, where the curve moves fastest, stay closer together.
        if entry.step - kept[-1].step >= min(even_gap, entry.step / 10):
            kept.append(entry)
    kept.append(entries[-1])
    return tuple(kept)
