"""Points on a plane, in two or three classes: data small enough to see whole."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import torch
from torch import Tensor

from mlp.data.dataset import Dataset, Kind, Split

REACH = 3.0  # x and y run from -REACH to REACH
POINTS = 480
CLASSES = ("blue", "orange", "green")
OWN = "own"

OwnPoints = tuple[tuple[float, float, int], ...]


# Each shape turns classes, and two random numbers from 0 to 1 for each point, into x and y.


def circle(labels: Tensor, u: Tensor, v: Tensor) -> Tensor:
    radius = torch.where(labels == 1, 1.3 * u.sqrt(), 1.9 + 0.8 * u)
    return _polar(radius, 2 * math.pi * v)


def xor(labels: Tensor, u: Tensor, v: Tensor) -> Tensor:
    side = torch.where(torch.arange(len(labels)) % 4 < 2, 1, -1)
    return torch.stack([side * (0.2 + 2.5 * u), side * (2 * labels - 1) * (0.2 + 2.5 * v)], dim=1)


def clusters(labels: Tensor, u: Tensor, v: Tensor) -> Tensor:
    bell = 0.5 * (-2 * torch.log(1 - 0.995 * u)).sqrt()
    return _polar(bell, 2 * math.pi * v) + 1.2 * (2 * labels[:, None] - 1)


def moons(labels: Tensor, u: Tensor, v: Tensor) -> Tensor:
    arc = _polar(1.5 + 0.4 * v, math.pi * u) + torch.tensor([-0.85, -0.4])
    return arc * (2 * labels[:, None] - 1)


def spiral(arms: int, labels: Tensor, u: Tensor, v: Tensor) -> Tensor:
    along = u**0.7
    turns = 3.2 / arms
    return _polar(0.25 + 2.5 * along, 2 * math.pi * (turns * along + labels / arms))


def _polar(radius: Tensor, angle: Tensor) -> Tensor:
    return torch.stack([radius * angle.cos(), radius * angle.sin()], dim=1)


class Shape(NamedTuple):
    label: str
    classes: int
    place: Callable[[Tensor, Tensor, Tensor], Tensor]


SHAPES = {
    "circle": Shape("Circle", 2, circle),
    "xor": Shape("XOR", 2, xor),
    "clusters": Shape("Two clusters", 2, clusters),
    "moons": Shape("Moons", 2, moons),
    "spiral": Shape("Spiral, 2 arms", 2, partial(spiral, 2)),
    "spiral3": Shape("Spiral, 3 arms", 3, partial(spiral, 3)),
}


class ExtraInput(NamedTuple):
    label: str
    of: Callable[[Tensor, Tensor], Tensor]


EXTRA_INPUTS = {
    "xx": ExtraInput("x²", lambda x, y: x * x),
    "yy": ExtraInput("y²", lambda x, y: y * y),
    "xy": ExtraInput("xy", lambda x, y: x * y),
    "sinx": ExtraInput("sin x", lambda x, y: x.sin()),
    "siny": ExtraInput("sin y", lambda x, y: y.sin()),
}


def inputs_at(places: Tensor, extras: tuple[str, ...]) -> Tensor:
    """(points, 2 + extras): x and y always come first."""
    x, y = places.T
    return torch.stack([x, y, *(EXTRA_INPUTS[name].of(x, y) for name in extras)], dim=1)


@lru_cache(maxsize=16)
def point_dataset(
    shape: str, own: OwnPoints, noise: float, train_share: float, extras: tuple[str, ...]
) -> Dataset:
    """The points are the same for every seed, so that runs can be compared."""
    random = torch.Generator().manual_seed(0)

    def draw(count: int) -> Split:
        labels = torch.arange(count) % SHAPES[shape].classes
        places = SHAPES[shape].place(labels, *torch.rand(2, count, generator=random))
        places += noise * torch.randn(count, 2, generator=random)
        return Split(inputs_at(places, extras), labels)

    if shape == OWN:
        table = torch.tensor(own).view(-1, 3).float()
        points = Split(inputs_at(table[:, :2], extras), table[:, 2].long())
        test, classes = points[:0], 3 if (points.labels == 2).any() else 2
    else:
        points, test, classes = draw(POINTS), draw(POINTS), SHAPES[shape].classes
    is_training = _evenly_chosen(points.labels, train_share)
    return Dataset(points[is_training], points[~is_training], test, CLASSES[:classes], Kind.POINTS)


def _evenly_chosen(labels: Tensor, share: float) -> Tensor:
    """That share of each class, starting with its first point. New points never move old ones."""
    chosen = torch.zeros(len(labels), dtype=torch.bool)
    for label in labels.unique():
        rank = torch.arange(int((labels == label).sum()), dtype=torch.float64)
        chosen[labels == label] = ((rank + 1) * share - 1e-9).ceil() > (rank * share - 1e-9).ceil()
    return chosen
