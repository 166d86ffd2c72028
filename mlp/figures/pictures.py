"""Pixels and weights as small PNG pictures, which cost far less to send than their numbers."""

import base64
import io
import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor
from torch import Tensor

from mlp.data.framing import Pixels
from mlp.data.mnist import SIDE
from mlp.figures.colours import NEGATIVE, NEUTRAL, POSITIVE

MOST_TILES = 36
PREVIEW_SIDE = 900
SHADES = 15  # on each side of zero
GUTTER = 2 * SHADES + 1  # the palette's last entry


def ink_picture(pixels: Pixels) -> str:
    return data_url(Image.fromarray(pixels))


def photo_preview(grey: Pixels) -> str:
    picture = Image.fromarray(grey)
    picture.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    return data_url(picture, "JPEG")


def signed_picture(values: Tensor, columns: int = SIDE) -> str:
    """A vector, row by row, scaled to its own strongest values."""
    shades = _shades(values[None].numpy())[0]
    padded = np.pad(shades, (0, -len(shades) % columns), constant_values=SHADES)
    return _diverging_picture(padded.reshape(-1, columns))


def weight_tiles(W: Tensor, count: int = MOST_TILES) -> str:
    """The first columns of W, each as a 28 × 28 tile scaled to its own strongest weights."""
    tiles = _shades(W[:, :count].T.numpy()).reshape(-1, SIDE, SIDE)
    across = math.ceil(math.sqrt(len(tiles)))
    down, pitch = math.ceil(len(tiles) / across), SIDE + 1
    sheet = np.full((down * pitch + 1, across * pitch + 1), SHADES, dtype=np.uint8)
    for index, tile in enumerate(tiles):
        top, left = (pitch * place for place in divmod(index, across))
        sheet[top : top + pitch + 1, left : left + pitch + 1] = GUTTER
        sheet[top + 1 : top + pitch, left + 1 : left + pitch] = tile
    return _diverging_picture(sheet)


def _shades(rows: NDArray[np.float32]) -> Pixels:
    rows = np.nan_to_num(rows, posinf=0, neginf=0)
    strongest = np.maximum(0.8 * np.abs(rows).max(axis=1, keepdims=True), 1e-30)
    shades: Pixels = np.round(SHADES * (1 + np.clip(rows / strongest, -1, 1))).astype(np.uint8)
    return shades


def _diverging_picture(shades: Pixels) -> str:
    palette: list[int] = []
    for shade in range(-SHADES, SHADES + 1):
        colour = ImageColor.getrgb(POSITIVE if shade > 0 else NEGATIVE)
        palette += [*colour, 255 * abs(shade) // SHADES]
    picture = Image.fromarray(shades)
    picture.putpalette([*palette, *ImageColor.getrgb(NEUTRAL), 70], rawmode="RGBA")
    return data_url(picture)


def data_url(picture: Image.Image, kind: str = "PNG") -> str:
    file = io.BytesIO()
    picture.save(file, kind, compress_level=1)
    return f"data:image/{kind.lower()};base64," + base64.b64encode(file.getvalue()).decode()
