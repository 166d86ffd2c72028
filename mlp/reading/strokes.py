"""Strokes as they arrive from a canvas: lists of [x, y] points."""

from typing import Any

import numpy as np

from mlp.data.framing import Box, Mark, Points
from mlp.errors import LabError
from mlp.reading.page import Page

MOST_POINTS = 50_000
FURTHEST = 1e9
CANVAS = Box(0, 0, 500, 500)
CANVAS_PEN = 12


def _parse(strokes: Any) -> list[Points]:
    try:
        parsed = [np.array(stroke, dtype=np.float64) for stroke in strokes if len(stroke)]
        if not isinstance(strokes, list | tuple | np.ndarray) or any(
            s.shape[1:] != (2,) for s in parsed
        ):
            raise ValueError
    except (TypeError, ValueError, OverflowError):
        raise LabError("Strokes must be a list of lists of [x, y] points.") from None
    if sum(map(len, parsed)) > MOST_POINTS:
        raise LabError(f"A drawing may have {MOST_POINTS:,} points at most.")
    if not all((np.abs(stroke) <= FURTHEST).all() for stroke in parsed):
        raise LabError(f"Every x and y must be a number within ±{FURTHEST:,.0f}.")
    return parsed


def page_of_strokes(strokes: Any) -> Page:
    marks = [Mark.along(stroke, CANVAS_PEN) for stroke in _parse(strokes)]
    return Page(marks, CANVAS)
