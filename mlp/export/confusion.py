"""Which classes a network takes for which, on the whole validation set."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from mlp.data.dataset import Split
from mlp.training.evaluation import EXAMPLES_AT_ONCE
from mlp.training.model import Model
from mlp.training.probing import confusion, run_through


class Cell(NamedTuple):
    truth: int
    answer: int
    examples: int
    share: float  # of the true class's examples


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Tensor  # a row for each true class, and a column for each answer

    @classmethod
    def of(cls, model: Model, examples: Split) -> "Confusion":
        size = EXAMPLES_AT_ONCE["cpu"]
        counts = torch.zeros(len(model.classes), len(model.classes), dtype=torch.long)
        for first in range(0, len(examples), size):
            part = examples[first : first + size]
            counts += confusion(run_through(model, part.inputs), part.labels)
        return cls(counts)

    @cached_property
    def totals(self) -> list[int]:
        """How many examples each class has."""
        return self.counts.sum(dim=1).tolist()

    @cached_property
    def cells(self) -> dict[tuple[int, int], Cell]:
        """Those that are not empty."""
        return {
            (truth, answer): Cell(truth, answer, count, count / self.totals[truth])
            for truth, row in enumerate(self.counts.tolist())
            for answer, count in enumerate(row)
            if count
        }

    @property
    def accuracy(self) -> float:
        return int(self.counts.trace()) / sum(self.totals)

    @property
    def mistakes(self) -> list[Cell]:
        """Commonest first."""
        wrong = [cell for cell in self.cells.values() if cell.truth != cell.answer]
        return sorted(wrong, key=lambda cell: -cell.examples)
