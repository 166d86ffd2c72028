"""Frames handwriting as MNIST's digits are: fitted to 20 × 20, in one pen, centred by mass."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from mlp.data.mnist import SIDE

Points = NDArray[np.float64]  # (points, 2): x, then y pointing down
Pixels = NDArray[np.uint8]  # (rows, columns): 0 is paper and 255 is ink

BOX = 20
PEN_WIDTH = 2.3  # pixels; about the average in MNIST
THICKEST_PEN = 3.4  # anything up to this is left alone, as MNIST has plenty like it
ZOOM = 4  # ink is drawn larger and then shrunk, which smooths its edges
MOST_POINTS_A_STROKE = 4000


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> float:
        return max(self.width, self.height)

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def gap_to(self, other: "Box") -> float:
        """Negative if they overlap."""
        across = max(self.left - other.right, other.left - self.right)
        return max(across, self.top - other.bottom, other.top - self.bottom)


@dataclass(frozen=True, eq=False)
class Mark:
    """Some ink: points along the middle of a stroke, or every inked pixel of a picture."""

    points: Points
    pen: float  # how wide its lines are on the page
    is_filled: bool = False  # whether the points cover that width, a unit apart

    @cached_property
    def box(self) -> Box:
        return Box(*(float(end(axis)) for end in (np.min, np.max) for axis in self.points.T))

    @classmethod
    def along(cls, stroke: Points, pen: float) -> "Mark":
        distance = np.concatenate([[0], np.hypot(*np.diff(stroke, axis=0).T).cumsum()])
        lengths = distance[-1] / max(float(np.ptp(stroke, axis=0).max()), 1e-9)
        even = np.linspace(0, distance[-1], min(1 + round(60 * lengths), MOST_POINTS_A_STROKE))
        return cls(np.stack([np.interp(even, distance, axis) for axis in stroke.T], axis=1), pen)

    @classmethod
    def joining(cls, marks: Sequence["Mark"]) -> "Mark":
        pen = np.average([mark.pen for mark in marks], weights=[len(m.points) for m in marks])
        return cls(np.concatenate([mark.points for mark in marks]), float(pen), marks[0].is_filled)


def frame(
    mark: Mark, page: Box | None = None, pen_width: float | None = PEN_WIDTH, centre: bool = True
) -> Pixels:
    """A 28 × 28 picture of the mark.

    Given a `page`, that is shrunk whole instead. Without a `pen_width`, lines keep their own.
    """
    covered = mark.pen if mark.is_filled else 0  # of the lines' width, by the points themselves
    scale = SIDE / page.size if page else BOX / max(mark.box.size + mark.pen - covered, 1e-9)
    width = mark.pen * scale
    if pen_width:
        width = float(np.clip(width, pen_width, THICKEST_PEN)) if mark.is_filled else pen_width
        if not page:
            scale = (BOX - width) / max(mark.box.size - covered, mark.box.size / 2, 1e-9)

    side = SIDE * ZOOM
    placed = (mark.points - (page or mark.box).middle) * scale * ZOOM + side / 2
    x, y = np.clip(placed, 0, side - 1).astype(int).T
    paper = np.ones((side, side), np.uint8)
    paper[y, x] = 0
    # Enlarged pixels leave gaps between their points, which growing by one pixel closes.
    least = 0.75 * scale * ZOOM if mark.is_filled else 0.5
    growth = (width - covered * scale) * ZOOM / 2
    ink = (_distance_to_zero(paper) <= max(growth, least)).astype(np.uint8)
    if mark.is_filled and growth < least - 1:
        thinned = _distance_to_zero(ink) > least - growth
        ink = thinned.astype(np.uint8) if thinned.any() else ink
    if centre:
        ink = _centre_by_mass(ink)
    return np.asarray(cv2.resize(255 * ink, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)


def _distance_to_zero(picture: Pixels) -> NDArray[np.float32]:
    return np.asarray(cv2.distanceTransform(picture, cv2.DIST_L2, 5), np.float32)


def _centre_by_mass(ink: Pixels) -> Pixels:
    moments = cv2.moments(ink)
    target = ZOOM * (SIDE / 2 + 0.5) - 0.5  # in MNIST it is the middle of pixel 14
    x, y = (round(target - moments[name] / moments["m00"]) for name in ("m10", "m01"))
    shift = np.array([[1.0, 0, x], [0, 1, y]])
    return np.asarray(cv2.warpAffine(ink, shift, ink.shape, flags=cv2.INTER_NEAREST), np.uint8)
