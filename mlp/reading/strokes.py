"""Strokes as they arrive from a canvas: lists of [x, y] points."""

from typing import Any

import numpy as np

from mlp.data.framing import Stroke
from mlp.errors import LabError

MOST_POINTS = 50_000
FURTHEST = 1e9


def parse_strokes(strokes: Any) -> list[Stroke]:
    try:
        parsed = [np.array(stroke, dtype=np.float64) for stroke in strokes if len(stroke)]
        if not isinstance(strokes, list | tuple) or any(s.shape[1:] != (2,) for s in parsed):
            raise ValueError
    except (TypeError, ValueError, OverflowError):
        raise LabError("Strokes must be a list of lists of [x, y] points.") from None
    if sum(map(len, parsed)) > MOST_POINTS:
        raise LabError(f"A drawing may have {MOST_POINTS:,} points at most.")
    if not all((np.abs(stroke) <= FURTHEST).all() for stroke in parsed):
        raise LabError(f"Every x and y must be a number within ±{FURTHEST:,.0f}.")
    return parsed
