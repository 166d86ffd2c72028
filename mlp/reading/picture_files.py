"""Decodes pictures as people have them into upright grey ones of a workable size."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from mlp.data.framing import Box, Pixels
from mlp.data.mnist import SIDE
from mlp.data.pictures import shrink
from mlp.errors import LabError

FORMATS = ("PNG", "JPEG", "WEBP", "HEIF", "BMP", "GIF", "TIFF")
SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".jfif",
    ".webp",
    ".heic",
    ".heif",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
)
MOST_BYTES = 200_000_000
MOST_MEGAPIXELS = 110  # phones offer 108
LONGEST_SIDE = 1600  # larger pictures are shrunk to this
SHORTEST_LONG_SIDE = 200  # and smaller ones enlarged, so that lines are several pixels wide

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


@dataclass(frozen=True, eq=False)
class Picture:
    grey: Pixels
    scale: float  # from these pixels to the original's


def too_many_bytes(most: int) -> str:
    return f"The file is too large: the limit is {most // 10**6} MB."


def refuse_if_too_large(size: int) -> None:
    if size > MOST_BYTES:
        raise LabError(too_many_bytes(MOST_BYTES))


def decode(content: bytes, longest_side: int = LONGEST_SIDE) -> Picture:
    """For finding ink in."""
    with _opened(content) as picture:
        original = max(picture.size)
        factor = min(max(original, SHORTEST_LONG_SIDE), longest_side) / original
        size = max(1, round(picture.width * factor)), max(1, round(picture.height * factor))
        picture.draft(None, size)  # a JPEG can be decoded at a fraction of its size
        small = _eight_bit(picture).resize(size, Image.Resampling.BICUBIC, reducing_gap=1.5)
        grey = _upright(_clearest_band(_on_paper(small)), picture)
    return Picture(grey, original / max(grey.shape))


def decode_whole(content: bytes) -> tuple[Pixels, Box]:
    """All of it in 28 × 28, with its own tones, and the box of the upright original."""
    with _opened(content) as picture:
        original = picture.size
        picture.draft(None, (4 * SIDE, 4 * SIDE))
        small = _eight_bit(picture)
        if factor := max(small.size) // LONGEST_SIDE:
            small = small.reduce(factor + 1)
        grey = _upright(_on_paper(small).convert("L"), picture)
    is_turned = grey.shape[::-1] != small.size
    return shrink(grey), Box(0, 0, *(original[::-1] if is_turned else original))


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    if not content:
        raise LabError("The file is empty.")
    refuse_if_too_large(len(content))
    too_large = LabError(f"The picture is too large: the limit is {MOST_MEGAPIXELS} megapixels.")
    try:
        with warnings.catch_warnings(action="ignore"):  # about sizes, and odd EXIF data
            picture = Image.open(io.BytesIO(content), formats=FORMATS)
            if picture.width * picture.height > MOST_MEGAPIXELS * 10**6:
                raise too_large
            yield picture
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise LabError(
            "The file is not a PNG, JPEG, WebP, HEIC, BMP, GIF or TIFF picture, "
            "or its start is damaged."
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise LabError("The picture is truncated or damaged.") from None


def _eight_bit(picture: Image.Image) -> Image.Image:
    picture.load()
    if picture.mode.startswith(("I", "F")):  # Pillow's own conversion clips these to white
        values = np.asarray(picture)
        picture = Image.fromarray(cv2.convertScaleAbs(values, alpha=255 / (values.max() or 1)))
    mode = "RGBA" if picture.has_transparency_data else "L" if picture.mode in "1L" else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)


def _upright(grey: Image.Image, original: Image.Image) -> Pixels:
    if exif := original.getexif():
        grey.info = {"exif": exif.tobytes()}
        grey = ImageOps.exif_transpose(grey)
    return np.asarray(grey)


def _on_paper(picture: Image.Image) -> Image.Image:
    """Ink on a transparent background may be black or white. A cut-out sheet is its own paper."""
    if picture.mode != "RGBA":
        return picture
    alpha = picture.getchannel("A")
    solid = np.asarray(alpha) > np.asarray(alpha).max() / 2
    tones = np.asarray(picture.convert("L"))[solid].astype(int)
    usual = round(np.median(tones)) if tones.size else 0
    left, top, right, bottom = alpha.getbbox() or (0, 0, 1, 1)
    is_sheet = tones.size > 0.6 * (right - left) * (bottom - top) and np.ptp(tones) > 60
    paper = Image.new("RGB", picture.size, (usual if is_sheet else 255 * (usual < 128),) * 3)
    paper.paste(picture, mask=alpha)
    return paper


def _clearest_band(picture: Image.Image) -> Image.Image:
    """Plain grey, unless the ink differs from the paper in hue far more than in brightness."""

    def contrast(band: Image.Image) -> float:
        return float(np.ptp(np.quantile(np.asarray(band)[::3, ::3], [0.001, 0.999])))

    grey, best = picture.convert("L"), max(picture.split(), key=contrast)
    return best if contrast(best) > 2 * contrast(grey) + 30 else grey
