"""Tells whether 28 × 28 pictures are handwriting like MNIST's."""

import cv2
import numpy as np
import torch
from torch import Tensor

from mlp.data.dataset import Kind, Split
from mlp.data.framing import Pixels
from mlp.data.mnist import SIDE

SAMPLE = 1000
USUAL = 0.7  # the share of the pictures that must look like MNIST's


def kind_of(pixels: Tensor) -> Kind:
    """Drawings are thin light lines on black, centred, that fill all but a margin."""
    sample = Split(pixels, torch.arange(len(pixels))).sample(SAMPLE).inputs
    likeness = np.mean([_is_framed_ink(each) for each in sample.view(-1, SIDE, SIDE).numpy()])
    return Kind.DRAWINGS if likeness >= USUAL else Kind.PICTURES


def _is_framed_ink(picture: Pixels) -> bool:
    ink = (picture > picture.max() / 4).astype(np.uint8)
    left, top, width, height = cv2.boundingRect(ink)
    if min(left, top, SIDE - left - width, SIDE - top - height) < 1 or max(width, height) < 16:
        return False
    off_centre = np.abs(np.argwhere(ink).mean(axis=0) - SIDE / 2).max()
    half_thickness = cv2.distanceTransform(ink, cv2.DIST_L2, 3).max()
    return bool(off_centre < 3 and half_thickness < 4.5)
