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

    def __add__(self, more: "Split") -> "Split":
        more = more.to(self.inputs.device)
        return Split(torch.cat([self.inputs, more.inputs]), torch.cat([self.labels, more.labels]))

    def sample(self, size: int) -> "Split":
        """At most `size` examples, the same ones every time.

        Not evenly spaced ones: parts of MNIST run 0, 1, 2 ... so every tenth is the same digit.
        """
        order = torch.randperm(len(self), generator=torch.Generator().manual_seed(0))
        return self[order[:size].to(self.labels.device)]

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
