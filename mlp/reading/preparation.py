"""Chooses how a set of picture files is to be made 28 × 28, from a sample of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch

from mlp.data.dataset import Kind
from mlp.data.framing import Mark, Pixels, frame
from mlp.data.handwritten import kind_of
from mlp.data.mnist import SIDE
from mlp.errors import LabError
from mlp.reading.ink import page_of_picture
from mlp.reading.picture_files import Picture, decode, decode_whole

SYMBOL_SIDE = 800  # one symbol needs less detail than a page of digits
MOSTLY = 0.6
THICKEST_LINE = 0.27  # of the symbol's size; anything thicker is a solid object


class Preparation(NamedTuple):
    prepare: Callable[[bytes], Pixels]
    kind: Kind
    note: str


class Look(NamedTuple):
    whole: Pixels
    is_small: bool  # already 28 × 28
    is_ink_on_paper: bool


def look_at(content: bytes) -> Look:
    whole, box = decode_whole(content)
    return Look(whole, box.width == box.height == SIDE, _is_ink(decode(content, SYMBOL_SIDE)))


def preparation_for(sample: Sequence[Look]) -> Preparation:
    wholes = torch.from_numpy(np.stack([look.whole for look in sample])).flatten(1)
    if all(look.is_small for look in sample):
        if kind_of(wholes) is Kind.DRAWINGS:
            note = "The pictures are handwriting framed like MNIST's, and were left as they are."
            return Preparation(_whole, Kind.DRAWINGS, note)
        if kind_of(255 - wholes) is Kind.DRAWINGS:
            note = "The pictures are handwriting framed like MNIST's, and were made light on dark."
            return Preparation(lambda content: 255 - _whole(content), Kind.DRAWINGS, note)
    if np.mean([look.is_ink_on_paper for look in sample]) >= MOSTLY:
        note = "The pictures are ink on paper, so the ink was found and framed like MNIST's."
        return Preparation(_framed_ink, Kind.DRAWINGS, note)
    return Preparation(_whole, Kind.PICTURES, "Each picture was made 28 × 28 and grey, uncropped.")


def _whole(content: bytes) -> Pixels:
    return decode_whole(content)[0]


def _framed_ink(content: bytes) -> Pixels:
    if mark := _symbol_in(decode(content, SYMBOL_SIDE)):
        return frame(mark)
    raise LabError("No ink was found.")


def _symbol_in(picture: Picture) -> Mark | None:
    marks = page_of_picture(picture, is_symbol=True).marks
    return Mark.joining(marks) if marks else None


def _is_ink(picture: Picture) -> bool:
    """Most photos have something like a line in them. In writing, little else is near it."""
    mark = _symbol_in(picture)
    if mark is None:
        return False
    ink = np.zeros(picture.grey.shape, bool)
    x, y = mark.points.astype(int).T
    ink[y, x] = True
    thickest = 2 * cv2.distanceTransform(ink.view(np.uint8), cv2.DIST_L2, 3).max()
    if thickest > THICKEST_LINE * mark.box.size:
        return False
    margin = round(0.15 * mark.box.size)
    near = np.s_[
        max(0, y.min() - margin) : y.max() + margin, max(0, x.min() - margin) : x.max() + margin
    ]
    # A median wipes out lines, and keeps shadows.
    paper = cv2.medianBlur(picture.grey, min(round(max(5 * thickest, 2 * margin)), 255) | 1)
    detail = picture.grey.astype(np.float32) - paper
    with np.errstate(invalid="ignore", divide="ignore"):
        likeness = abs(np.corrcoef(ink[near].ravel(), detail[near].ravel())[0, 1])
    fills_picture = mark.box.size > 0.85 * max(ink.shape)  # as objects in a catalogue do
    return bool(likeness > (0.92 if fills_picture else 0.65))
