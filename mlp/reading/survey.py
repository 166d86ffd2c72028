"""A first look at a picture: is the ink light or dark, and how wide is the pen?

A median filter wipes out thin lines and keeps the edges of shadows and tables. So at each size
of the picture, whatever is long and differs from the median is a line of that size.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from mlp.data.framing import Pixels

WINDOW = 9  # pixels
LARGEST_SIDE, SMALLEST_SIDE = 800, 20
FAINTEST = 0.025
LIGHT_INK_HANDICAP = 1.5  # dark ink is far commoner


class Survey(NamedTuple):
    ink_is_light: bool
    pen: float


class Lines(NamedTuple):
    amount: float  # first, so that it decides comparisons
    contrast: float
    pen: float


def survey(grey: Pixels) -> Survey:
    if drawing := _survey_of_drawing(grey):
        return drawing
    dark, light = [], []
    for scale, small in _pyramid(grey):
        around = cv2.medianBlur(small, WINDOW).astype(np.float32)
        difference = (small - around) / 255
        dark.append(_lines(-difference, scale))
        light.append(_lines(difference, scale))
    amounts = [max(lines.amount for lines in sizes) for sizes in (dark, light)]
    ink_is_light = amounts[1] > LIGHT_INK_HANDICAP * amounts[0]
    sizes = light if ink_is_light else dark
    clearest = max(lines.contrast for lines in sizes)
    return Survey(ink_is_light, max(s for s in sizes if s.contrast >= 0.7 * clearest).pen)


def pen_width(ink: NDArray[np.bool_]) -> float:
    """A line's area is its width times its length, and its outline is twice its length."""
    return 2 * float(ink.sum()) / max(sum(outline_lengths(ink)), 1)


def outline_lengths(ink: NDArray[np.bool_]) -> list[float]:
    outlines, _ = cv2.findContours(ink.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    # An outline runs through the middles of its pixels, and so comes out about 3 short.
    return [cv2.arcLength(outline, closed=True) + 3 for outline in outlines]


def _survey_of_drawing(grey: Pixels) -> Survey | None:
    """In a two-tone drawing, however tightly cropped and thickly drawn, the corners are paper."""
    is_dark, is_light = grey < int(grey.min()) + 40, grey > int(grey.max()) - 40
    if np.ptp(grey) > 80 and (is_dark | is_light).mean() > 0.8:
        for ink_is_light, paper, ink in ((False, is_light, is_dark), (True, is_dark, is_light)):
            if paper[[0, 0, -1, -1], [0, -1, 0, -1]].sum() >= 3:
                depth = cv2.distanceTransform(np.pad(ink, 1).view(np.uint8), cv2.DIST_L2, 3).max()
                if depth < max(grey.shape) / 6:  # or it is a sheet of paper on a background
                    return Survey(ink_is_light, max(float(depth), max(grey.shape) / 40))
    return None


def _pyramid(grey: Pixels) -> Iterator[tuple[float, Pixels]]:
    side = max(grey.shape)
    scale = max(1, side / LARGEST_SIDE)
    while side / scale >= SMALLEST_SIDE:
        size = [max(1, round(length / scale)) for length in grey.shape[::-1]]
        yield scale, np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), np.uint8)
        scale *= 1.7


def _lines(contrast: NDArray[np.float32], scale: float) -> Lines:
    marked = contrast > max(FAINTEST, 0.2 * float(contrast.max()))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(marked.view(np.uint8))
    is_long = boxes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) > 1.2 * WINDOW
    marked &= is_long[labels]
    values = np.sort(contrast[marked])
    if not len(values):
        return Lines(0, 0, 0)
    peak = float(values[-min(len(values), 2 * WINDOW)])
    pen = pen_width(marked & (contrast > peak / 2))
    return Lines(float((values**3).sum()), peak, scale * max(pen, 1.5))
