"""Removes the printed lines of ruled and squared paper, and keeps the ink that crosses them."""

from typing import NamedTuple

import cv2
import numpy as np

from mlp.data.framing import Points
from mlp.reading.paper import Levels, grain_of, strongest
from mlp.reading.survey import pen_width

FAINTEST_SHARE = 0.12  # of the darkest ink; fainter lines would not be taken for ink anyway
SLENDERNESS = 70  # a line this many times longer than wide was not drawn as part of a digit
FEWEST_DARK_LINES = 4
MOST_SEGMENTS = 600


class Line(NamedTuple):
    first: list[int]
    last: list[int]
    darkness: float


def without_ruled_lines(darkness: Levels, is_symbol: bool = False) -> Levels:
    rows, columns = darkness.shape
    grain = grain_of(darkness)
    marked = darkness > grain + max(FAINTEST_SHARE * strongest(darkness), 0.03, 0.8 * grain)
    width = pen_width(marked)
    shortest = max(20, round(0.3 * min(rows, columns)))
    found = cv2.HoughLinesP(
        marked.view(np.uint8), 1, np.pi / 360, shortest // 2, None, shortest, 3 * width + 3
    )
    segments = []
    for start, end in [] if found is None else found.reshape(-1, 2, 2)[:MOST_SEGMENTS]:
        across, down = np.abs(end - start)
        length = np.hypot(across, down)
        crosses_page = across > 0.96 * columns or down > 0.96 * rows
        is_long = length > 0.3 * max(rows, columns) and length > SLENDERNESS * width
        if is_long or (crosses_page and length > 20 * width and min(across, down) < 0.2 * length):
            segments.append((start, end))

    level_lines, upright_lines = layers = np.zeros((2, rows, columns), np.float32)
    lines = [line for start, end in segments if (line := _follow(darkness, start, end, width))]
    if not lines:
        return darkness
    usual = float(np.median([line.darkness for line in lines]))
    for first, last, level in lines:
        is_upright = abs(last[1] - first[1]) > abs(last[0] - first[0])
        # A line that is far darker than the rest runs mostly through writing.
        cv2.line(
            layers[int(is_upright)], first, last, min(level, 1.6 * usual), round(1.3 * width + 3)
        )
    distinct = sum(cv2.connectedComponents((layer > 0).view(np.uint8))[0] - 1 for layer in layers)
    fewest = FEWEST_DARK_LINES + 3 * is_symbol  # a square alone has four
    if distinct < fewest and usual > 0.7 * strongest(darkness):
        return darkness  # they are the straight strokes of a tightly cropped digit

    # Ink over a line is darker than the line. Where it is not, it is bridged from both sides.
    printed = 1.3 * (level_lines + upright_lines)
    kept = np.where(darkness > printed, darkness, np.minimum(darkness, np.float32(grain)))
    bridge = np.ones((round(2 * width + 5) | 1,) * 2, np.uint8)
    return np.minimum(darkness, cv2.morphologyEx(kept, cv2.MORPH_CLOSE, bridge), dtype=np.float32)


def _follow(darkness: Levels, start: Points, end: Points, width: float) -> Line | None:
    """Follow a segment's line right across the picture, and measure the line's own darkness."""
    direction = (end - start) / np.hypot(*(end - start))
    across = direction[::-1] * [1, -1]
    along = np.linspace(0, np.hypot(*(end - start)), 100)
    offsets = np.linspace(-width - 2, width + 2, 13)
    places = start + along[:, None, None] * direction + offsets[:, None] * across
    x, y = np.clip(places.round().astype(int), 0, np.array(darkness.shape[::-1]) - 1).T
    profiles = darkness[y, x]  # (offsets, along)
    peaks = profiles.max(axis=0)
    level = float(np.quantile(peaks, 0.6))
    is_plain = (peaks <= level) & (peaks > level / 3)  # neither under ink nor in a gap
    if is_plain.sum() < 10:
        return None
    weights = profiles[:, is_plain] ** 4
    middle = np.polyfit(along[is_plain], offsets @ weights / weights.sum(axis=0), 1)
    far = np.array([-1.5, 1.5]) * max(darkness.shape)
    ends = start + far[:, None] * direction + np.polyval(middle, far)[:, None] * across
    first, last = ends.round().astype(int).tolist()
    return Line(first, last, level)
