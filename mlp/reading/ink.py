"""Finds the handwriting in a picture, among specks, creases and whatever lies round the paper."""

from dataclasses import dataclass

import cv2
import numpy as np

from mlp.data.framing import Box, Mark, Pixels
from mlp.reading.page import ALL_STAGES, Page, Stages
from mlp.reading.paper import Levels, Sheet, grain_of, separate, strongest
from mlp.reading.picture_files import Picture
from mlp.reading.ruled_lines import without_ruled_lines
from mlp.reading.survey import pen_width

FAINTEST_INK = 0.06
GRAIN_MULTIPLE = 3.5  # ink is at least this much darker than the grain around it
MOST_BLOTS = 3000
THUMBNAIL = 200
LEAST_LIKENESS = 0.02
# Among this many blots, one that is this little like a digit is just wood grain or cloth.
TEXTURE_BLOTS, TEXTURE_LIKENESS = 12, 0.25


@dataclass(frozen=True, eq=False)
class Blot:
    """A connected patch of dark pixels, which may or may not be writing."""

    mark: Mark
    darkness: float
    grain: float  # of the paper around it
    sharpness: float  # the steepest change across its edges, as a share of its darkness
    evenness: float  # the paper's brightness on its darker side, over that on its brighter
    paper: float
    at_edge: bool
    is_symbol: bool  # unlike a digit, it may lie flat, as the bars of = do

    @property
    def height(self) -> float:
        return self.mark.box.size if self.is_symbol else self.mark.box.height

    @property
    def has_digit_shape(self) -> bool:
        return self.height > max(10, 2 * self.mark.pen, self.mark.box.width / 4)

    @property
    def likeness(self) -> float:
        """How much it looks like a good part of a digit."""
        box = self.mark.box
        slender = min(box.size / self.mark.pen, 8) / 8
        upright = min(1, 2 * self.height / max(box.width, 1))
        clear = min(self.darkness / self.grain, 15) / 15
        inside = 0.25 if self.at_edge else 1
        looks = slender**2 * upright * clear**2 * self.evenness**4 * inside
        return float(looks * self.darkness * self.paper * self.sharpness * box.size**0.5)


def page_of_picture(picture: Picture, stages: Stages = ALL_STAGES, is_symbol: bool = False) -> Page:
    sheet = separate(picture.grey, stages.shadows)
    darkness = without_ruled_lines(sheet.darkness, is_symbol) if stages.lines else sheet.darkness
    writing = _writing(_blots(sheet, darkness, is_symbol))
    rows, columns = picture.grey.shape
    steps = {"shadows": _thumbnail(sheet.darkness), "lines": _thumbnail(darkness)}
    return Page([blot.mark for blot in writing], Box(0, 0, columns, rows), picture.scale, steps)


def _thumbnail(darkness: Levels) -> Pixels:
    size = [max(1, round(THUMBNAIL * side / max(darkness.shape))) for side in darkness.shape[::-1]]
    small = cv2.resize(darkness, size, interpolation=cv2.INTER_AREA)
    return np.asarray(
        cv2.convertScaleAbs(small, alpha=255 / max(float(small.max()), 0.1)), np.uint8
    )


def _blots(sheet: Sheet, darkness: Levels, is_symbol: bool) -> list[Blot]:
    grain = grain_of(darkness)
    peak = strongest(darkness)
    floor = max(FAINTEST_INK / 2, 1.8 * grain, grain + 0.15 * (peak - grain))
    # A line's edge is where it fades to under half of its own darkness, however faint it is.
    neighbourhood = np.ones((sheet.reach,) * 2, np.uint8)
    nearby = cv2.dilate(darkness, neighbourhood)
    ink = (darkness > floor) & (darkness - grain > 0.42 * (nearby - grain))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    slope = cv2.morphologyEx(darkness, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    dim, bright = cv2.erode(sheet.paper, neighbourhood), cv2.dilate(sheet.paper, neighbourhood)

    blots = []
    rows, columns = darkness.shape
    for label in 1 + np.argsort(-boxes[1:, cv2.CC_STAT_AREA])[:MOST_BLOTS]:
        left, top, width, height, area = boxes[label].tolist()
        if area < 10:
            break
        inwards = min(left + width, top + height, columns - left, rows - top)
        if inwards < min(0.03 * max(rows, columns), 0.08 * min(rows, columns)):  # a scan's border
            continue
        margin = sheet.reach // 2 + max(width, height) // 5
        x, y = max(0, left - margin), max(0, top - margin)
        window = np.s_[y : top + height + margin, x : left + width + margin]
        own = labels[window] == label
        strength = float(np.quantile(darkness[window][own], 0.8))
        if strength < max(FAINTEST_INK, 0.2 * peak):
            continue
        pen = pen_width(own)
        halo = cv2.dilate(own.view(np.uint8), np.ones((round(pen + 2) | 1,) * 2, np.uint8))
        around = darkness[window][halo == 0]
        blots.append(
            Blot(
                Mark(np.argwhere(own)[:, ::-1] + [x + 0.5, y + 0.5], pen, is_filled=True),
                darkness=strength,
                grain=max(0.01, float(np.quantile(around, 0.6)) if around.size else grain),
                sharpness=float(np.quantile(slope[window][own], 0.9)) / strength,
                evenness=float(np.median((dim[window][own] + 1.0) / (bright[window][own] + 1.0))),
                paper=float(np.median(sheet.paper[window][own])) / 255,
                at_edge=min(left, top, columns - left - width, rows - top - height) <= 1,
                is_symbol=is_symbol,
            )
        )
    return blots


def _writing(blots: list[Blot]) -> list[Blot]:
    """The blots that are written like the most digit-like one: same pen, same paper."""
    is_textured = len(blots) > TEXTURE_BLOTS
    blots = [blot for blot in blots if blot.darkness > GRAIN_MULTIPLE * blot.grain]
    best = max((b for b in blots if b.has_digit_shape), key=lambda b: b.likeness, default=None)
    if best is None or best.likeness < (TEXTURE_LIKENESS if is_textured else LEAST_LIKENESS):
        return []

    def is_alike(blot: Blot) -> bool:
        is_like_in_size = 0.7 < blot.height / best.height < 1.4
        is_same_hand = is_like_in_size and blot.darkness > 0.75 * best.darkness
        return (
            blot.darkness > 0.45 * best.darkness
            and blot.sharpness > 0.55 * best.sharpness
            and blot.paper > 0.4 * best.paper
            and blot.evenness > 0.5 * best.evenness
            and blot.darkness / blot.grain > min(8, 0.4 * best.darkness / best.grain)
            and blot.mark.pen < 2 * best.mark.pen
            and blot.height < 3 * best.mark.box.size
            and (is_like_in_size or not blot.at_edge)
            and (blot.evenness > 0.85 * best.evenness or is_same_hand)
        )

    def is_part_of(blot: Blot, digit: Blot) -> bool:
        """A bar, or a lighter piece: pens skip and fade, most of all at the ends of a stroke."""
        box, whole = blot.mark.box, digit.mark.box
        reach = 0.7 if blot.is_symbol else 0.35  # the dot of an i is further off than any bar
        return (
            box.gap_to(whole) < (reach if blot in alike else 0.1) * whole.size
            and box.size < (1.5 if blot in alike else 0.8) * whole.size
            and blot.darkness > 0.3 * digit.darkness
            and blot.mark.pen < 1.5 * digit.mark.pen
        )

    def is_on_same_sheet(blot: Blot) -> bool:
        """On paper as bright, or else close by, where a shadow may have fallen."""
        is_close = blot.mark.box.gap_to(best.mark.box) < 0.5 * best.mark.box.size
        return blot.paper > 0.8 * best.paper or (is_close and blot.darkness > 0.8 * best.darkness)

    if best.is_symbol:  # flat marks count, and wood grain beside the paper is full of them
        blots = [b for b in blots if is_on_same_sheet(b)]
    alike = {blot for blot in blots if blot is best or is_alike(blot)}
    sure = {blot for blot in alike if blot.has_digit_shape}
    return [b for b in blots if b in sure or any(is_part_of(b, digit) for digit in sure)]
