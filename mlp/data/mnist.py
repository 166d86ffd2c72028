"""The MNIST digits that ship with the package."""

from functools import cache
from pathlib import Path

import torch
from torch import Tensor

from mlp.data.dataset import Dataset, Kind, Split
from mlp.data.idx_files import File, read_idx

FOLDER = Path(__file__).with_name("mnist_files")
SIDE = 28
PIXELS = SIDE * SIDE
DIGITS = tuple("0123456789")
TRAINING_EXAMPLES = 50_000
FILES = (
    "train-images-idx3-ubyte",
    "train-labels-idx1-ubyte",
    "t10k-images-idx3-ubyte",
    "t10k-labels-idx1-ubyte",
)


@cache
def mnist() -> Dataset:
    contents = [read_idx(File.at(FOLDER / f"{name}.gz")) for name in FILES]
    return split_like_mnist(contents, DIGITS, Kind.DRAWINGS)


@cache
def shuffled_mnist() -> Dataset:
    """Every digit with its pixels in one and the same random order."""
    order, plain = pixel_shuffle(), mnist()
    splits = plain.train, plain.validation, plain.test
    train, validation, test = (Split(split.inputs[:, order], split.labels) for split in splits)
    return Dataset(train, validation, test, DIGITS, Kind.PICTURES)


def pixel_shuffle() -> Tensor:
    return torch.randperm(PIXELS, generator=torch.Generator().manual_seed(0))


def split_like_mnist(contents: list[Tensor], classes: tuple[str, ...], kind: Kind) -> Dataset:
    """50,000 / 10,000 / 10,000 in file order, from the contents of the four `FILES`."""
    train, test = (Split(contents[i].flatten(1), contents[i + 1].long()) for i in (0, 2))
    return Dataset(train[:TRAINING_EXAMPLES], train[TRAINING_EXAMPLES:], test, classes, kind)
