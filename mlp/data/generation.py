"""Draws the generated training digits from their outlines. `make ready-made` stores them."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mlp.data.framing import Mark, Pixels, Points, frame
from mlp.data.outlines import STYLES
from mlp.data.styles import COUNT, NOT_A_DIGIT

# A network that is taught that these are no digit will doubt their like.
SCRIBBLE_SHARE = 0.1
PAIR_SHARE = 0.04

POINTS_A_CURVE = 8


def generate(count: int = COUNT) -> tuple[Pixels, NDArray[np.uint8]]:
    """Pictures and their labels. Asking for more leaves the first ones as they were."""
    random = np.random.default_rng(0)
    pictures, labels = [], []
    for _ in range(count):
        kind = random.random()
        if kind < SCRIBBLE_SHARE:
            strokes, label = _scribble(random), NOT_A_DIGIT
        elif kind < SCRIBBLE_SHARE + PAIR_SHARE:
            strokes, label = _touching_pair(random), NOT_A_DIGIT
        else:
            strokes, label = _digit(random)
        mark = Mark.joining([Mark.along(stroke, pen=0) for stroke in strokes])
        pictures.append(frame(mark, pen_width=random.uniform(1.7, 3.1)).ravel())
        labels.append(label)
    return np.stack(pictures), np.array(labels, np.uint8)


def _digit(random: Generator) -> tuple[list[Points], int]:
    weights = np.array([style.weight for style in STYLES])
    style = STYLES[random.choice(len(STYLES), p=weights / weights.sum())]
    return _handwrite(";".join(random.choice(part) for part in style.parts), random), style.digit


def _touching_pair(random: Generator) -> list[Points]:
    (left, _), (right, _) = _digit(random), _digit(random)
    gap = np.concatenate(right)[:, 0].min() - np.concatenate(left)[:, 0].max()
    return left + [stroke - [gap + random.uniform(-8, 5), 0] for stroke in right]


def _handwrite(outline: str, random: Generator) -> list[Points]:
    """The outline's strokes in one imagined hand: unsteady, slanted, and wide or narrow."""
    width, slant = np.exp(random.normal(0, 0.22)), random.normal(-0.08, 0.16)
    lean = np.array([[width, random.normal(-0.02, 0.07)], [slant, 1]])
    waist = np.exp(random.normal(0, 0.15))  # moves the middle of the digit up or down
    strokes = []
    for stroke in outline.split(";"):
        points, corners = _parse(stroke)
        points += random.normal(0, 2.6, points.shape) + random.normal(0, 1.5, 2)
        points[:, 1] = 110 * ((points[:, 1].clip(-10) + 10) / 110) ** waist
        curves = [_curve(points[start : end + 1]) for start, end in pairwise(corners)]
        strokes.append(np.concatenate(curves) @ lean)
    return strokes


def _parse(stroke: str) -> tuple[Points, list[int]]:
    points: list[list[float]] = []
    corners = [0]
    for piece in stroke.split("|"):
        points += [[float(number) for number in point.split(",")] for point in piece.split()]
        corners.append(len(points) - 1)
    return np.array(points), corners


def _scribble(random: Generator) -> list[Points]:
    size = np.array([100 * np.exp(random.normal(0, 0.45)), 100])
    strokes = random.integers(1, 4)
    paths = [random.random((random.integers(2, 12) // strokes + 2, 2)) for _ in range(strokes)]
    return [size * (_curve(path) if random.random() < 0.6 else path) for path in paths]


def _curve(points: Points) -> Points:
    """A Catmull-Rom spline, which passes through every point."""
    padded = np.concatenate([points[:1], points, points[-1:]])
    a, b, c, d = (padded[i : len(padded) - 3 + i, None] for i in range(4))
    t = np.linspace(0, 1, POINTS_A_CURVE)[:, None]
    cubic = (c - a) * t + (2 * a - 5 * b + 4 * c - d) * t**2 + (3 * (b - c) + d - a) * t**3
    return np.reshape(b + cubic / 2, (-1, 2))
