"""Frames handwriting the way MNIST's digits were: fitted to 20 × 20, then centred by mass."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from mlp.data.mnist import SIDE

Stroke = NDArray[np.float64]  # (points, 2): x, then y pointing down
Pixels = NDArray[np.uint8]  # (rows, columns): 0 is paper and 255 is ink

BOX = 20
PEN_WIDTH = 2.4  # pixels; about the average in MNIST
ZOOM = 5  # lines are drawn larger and then shrunk, which smooths their edges


def redraw(strokes: Sequence[Stroke], pen_width: float = PEN_WIDTH) -> Pixels:
    """A 28 × 28 picture of the strokes, wherever and however large they were drawn."""
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (BOX - pen_width) * ZOOM / max(float((high - low).max()), 1e-9)
    picture = Image.new("L", (SIDE * ZOOM, SIDE * ZOOM))
    pen, width = ImageDraw.Draw(picture), round(pen_width * ZOOM)
    for stroke in strokes:
        placed = np.round((stroke - (low + high) / 2) * scale + SIDE * ZOOM / 2)
        pen.line(placed.ravel().tolist(), fill=255, width=width)
        for x, y in set(map(tuple, placed.tolist())):
            pen.circle((x, y), (width - 1) / 2, fill=255)
    return np.asarray(centre_by_mass(picture).reduce(ZOOM))


def centre_by_mass(picture: Image.Image) -> Image.Image:
    ink = np.asarray(picture)
    # MNIST's centre of mass is the middle of pixel 14, half a pixel off the true centre.
    target = picture.width * (SIDE / 2 + 0.5) / SIDE
    profiles = ink.sum(axis=0), ink.sum(axis=1)
    x, y = (float(np.average(np.arange(len(p)) + 0.5, weights=p)) for p in profiles)
    return picture.rotate(0, translate=(round(target - x), round(target - y)))
