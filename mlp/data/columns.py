"""How a table's columns become a network's inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Column:
    """A number is one input, (value - mean) / deviation. A category has an input for each value."""

    name: str
    categories: tuple[str, ...] = ()  # commonest first; none for a number
    mean: float = 0.0
    deviation: float = 1.0
    # Where to find it in a file with no header: (columns in that file, index of this one).
    places: tuple[tuple[int, int], ...] = ()

    @property
    def inputs(self) -> int:
        return len(self.categories) or 1

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Column":
        categories = tuple(map(str, stored["categories"]))
        mean, deviation = float(stored["mean"]), float(stored["deviation"])
        places = tuple((int(width), int(index)) for width, index in stored.get("places", ()))
        return cls(str(stored["name"]), categories, mean, deviation, places)


def input_names(columns: Sequence[Column]) -> list[str]:
    return [
        name
        for column in columns
        for name in [f"{column.name}: {each}" for each in column.categories] or [column.name]
    ]
