"""Separates ink from paper, whatever the lighting."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from mlp.data.framing import Pixels
from mlp.reading.survey import outline_lengths, pen_width, survey

Levels = NDArray[np.float32]  # (rows, columns)

BLURS = (0.8, 2, 4)  # in pixels; pencil and chalk are blurred until their grains join up
STRONGEST_SHARE = 0.0003  # of the pixels; even one small digit covers more


@dataclass(frozen=True, eq=False)
class Sheet:
    grey: Pixels  # with dark ink
    paper: Pixels  # the same without the ink
    darkness: Levels  # the share of the paper's light that each pixel absorbs
    reach: int  # wider than any line of ink, even where lines run together


def separate(grey: Pixels, even_out_shadows: bool = True) -> Sheet:
    ink_is_light, pen = survey(grey)
    grey = 255 - grey if ink_is_light else grey
    for blur in BLURS:
        soft = np.asarray(cv2.GaussianBlur(grey, (0, 0), blur), np.uint8)
        sheet = _sheet(soft, max(5 * pen, max(grey.shape) / 50))
        if (reach := 4 * _darkest_line_width(sheet)) > sheet.reach:
            sheet = _sheet(soft, reach)
        peak = strongest(sheet.darkness)
        if not all(_is_grainy(sheet.darkness > share * peak) for share in (0.4, 0.65)):
            break
    if even_out_shadows:
        return sheet
    return _against(soft, np.full_like(soft, sheet.paper.max()), sheet.reach)


def strongest(darkness: Levels) -> float:
    count = max(30, round(STRONGEST_SHARE * darkness.size))
    histogram = cv2.calcHist([darkness], [0], None, [256], [0, 1.001]).ravel()
    return 1 - float(np.searchsorted(histogram[::-1].cumsum(), count) + 1) / 256


def grain_of(darkness: Levels) -> float:
    """The darkness of bare paper. The median, unless the picture is mostly ink."""
    low, middle = np.quantile(darkness[::4, ::4], [0.2, 0.5])
    return float(min(middle, 4 * low + 0.05))


def _sheet(grey: Pixels, reach: float) -> Sheet:
    """A closing paints over dark things narrower than `reach`, and keeps edges and shadows."""
    side = max(round(reach), 9) | 1
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    return _against(grey, np.asarray(paper, np.uint8), side)


def _darkest_line_width(sheet: Sheet) -> float:
    """Too short a reach finds only a thick line's tips. Measure the line that they belong to."""
    tips = sheet.darkness >= 0.8 * strongest(sheet.darkness)
    wide = _sheet(sheet.grey, max(sheet.grey.shape) / 2.5).darkness
    if not tips.any():
        return 0
    inked = wide > 0.6 * np.median(wide[tips])
    _, patches, boxes, _ = cv2.connectedComponentsWithStats(inked.view(np.uint8))
    hits = np.bincount(patches[tips & inked])
    if not hits.any():
        return 0
    patch = patches == hits.argmax()
    width = pen_width(patch)
    is_surroundings = patch[[0, -1]].any() or patch[:, [0, -1]].any()
    return width if boxes[hits.argmax(), 2:4].max() > 3 * width and not is_surroundings else 0


def _against(grey: Pixels, paper: Pixels, reach: int) -> Sheet:
    # The 30 keeps noise in nearly black places from counting as deep ink.
    darkness = np.maximum(paper.astype(np.float32) - grey, 0) / np.maximum(paper, np.float32(30))
    return Sheet(grey, paper, darkness, reach)


def _is_grainy(ink: NDArray[np.bool_]) -> bool:
    lengths = outline_lengths(ink)
    grains = [length for length in lengths if length < 40]
    return len(grains) > 20 and sum(grains) > 0.2 * sum(lengths)
