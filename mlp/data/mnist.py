"""The MNIST digits that ship with the package, split 50,000 / 10,000 / 10,000 in file order."""

import gzip
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

from mlp.data.dataset import Dataset, Kind, Split

FOLDER = Path(__file__).with_name("mnist_files")
SIDE = 28
PIXELS = SIDE * SIDE
DIGITS = tuple("0123456789")
TRAINING_EXAMPLES = 50_000


@cache
def mnist() -> Dataset:
    digits = _read_split("train")
    return Dataset(
        train=digits[:TRAINING_EXAMPLES],
        validation=digits[TRAINING_EXAMPLES:],
        test=_read_split("t10k"),
        classes=DIGITS,
        kind=Kind.DRAWINGS,
    )


@cache
def shuffled_mnist() -> Dataset:
    """Every digit with its pixels in one and the same random order."""
    order, plain = pixel_shuffle(), mnist()
    splits = plain.train, plain.validation, plain.test
    train, validation, test = (Split(split.inputs[:, order], split.labels) for split in splits)
    return Dataset(train, validation, test, DIGITS, Kind.PICTURES)


def pixel_shuffle() -> Tensor:
    return torch.randperm(PIXELS, generator=torch.Generator().manual_seed(0))


def _read_split(prefix: str) -> Split:
    pixels = _read_idx(FOLDER / f"{prefix}-images-idx3-ubyte.gz")
    labels = _read_idx(FOLDER / f"{prefix}-labels-idx1-ubyte.gz")
    return Split(pixels.view(-1, PIXELS), labels.long())


def _read_idx(path: Path) -> Tensor:
    content = bytearray(gzip.decompress(path.read_bytes()))
    dimensions = content[3]
    return torch.frombuffer(content, dtype=torch.uint8, offset=4 + 4 * dimensions)
