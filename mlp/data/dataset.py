from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor

from mlp.data.columns import Column


class Kind(StrEnum):
    DRAWINGS = "drawings"  # 28 × 28, with the ink framed as MNIST's is, so Draw can be used
    PICTURES = "pictures"  # any others of 28 × 28
    TABLE = "table"
    POINTS = "points"


class Profile(NamedTuple):
    """What settings need to know about a data set."""

    kind: Kind
    training_examples: int
    features: int
    classes: int


@dataclass(frozen=True, eq=False)
class Split:
    inputs: Tensor  # (examples, features), pixels from 0 for paper to 255, or encoded columns
    labels: Tensor  # (examples,), each an index into the data set's classes

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Tensor) -> "Split":
        return Split(self.inputs[rows], self.labels[rows])

    def __add__(self, more: "Split") -> "Split":
        more = more.to(self.inputs.device)
        return Split(torch.cat([self.inputs, more.inputs]), torch.cat([self.labels, more.labels]))

    def sample(self, size: int) -> "Split":
        """At most `size` examples, the same ones every time.

        Not evenly spaced ones: parts of MNIST run 0, 1, 2 ... so every tenth is the same digit.
        """
        return self[_fixed_order(len(self))[:size].to(self.labels.device)]

    def to(self, device: torch.device) -> "Split":
        return Split(self.inputs.to(device), self.labels.to(device))


@dataclass(frozen=True, eq=False)
class Dataset:
    train: Split
    validation: Split
    test: Split
    classes: tuple[str, ...]
    kind: Kind
    columns: tuple[Column, ...] = ()  # of a table
    notes: tuple[str, ...] = ()  # for the user: what was left out of it, and why

    @property
    def profile(self) -> Profile:
        return Profile(self.kind, len(self.train), self.features, len(self.classes))

    def guessing_accuracy(self, examples: Split) -> float:
        """That of always answering with the commonest class in training."""
        commonest = self.train.labels.bincount()[: len(self.classes)].argmax()
        return int((examples.labels == commonest).sum()) / len(examples)

    @property
    def features(self) -> int:
        return self.train.inputs.shape[1]

    @property
    def examples(self) -> int:
        return len(self.train) + len(self.validation) + len(self.test)


@lru_cache(maxsize=8)
def _fixed_order(count: int) -> Tensor:
    return torch.randperm(count, generator=torch.Generator().manual_seed(0))
