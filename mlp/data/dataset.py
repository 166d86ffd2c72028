from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True, eq=False)
class Split:
    inputs: Tensor  # (examples, features), unscaled: pixels run from 0 for paper to 255 for ink
    labels: Tensor  # (examples,), each an index into the data set's classes

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Tensor) -> "Split":
        return Split(self.inputs[rows], self.labels[rows])

    def sample(self, size: int) -> "Split":
        """At most `size` evenly spaced examples: the same ones every time."""
        return self[:: max(1, len(self) // size)][:size]

    def to(self, device: torch.device) -> "Split":
        return Split(self.inputs.to(device), self.labels.to(device))


@dataclass(frozen=True, eq=False)
class Dataset:
    train: Split
    validation: Split
    test: Split
    classes: tuple[str, ...]

    @property
    def features(self) -> int:
        return self.train.inputs.shape[1]

    @property
    def examples(self) -> int:
        return len(self.train) + len(self.validation) + len(self.test)
