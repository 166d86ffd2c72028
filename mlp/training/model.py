"""A trained network, with what it needs to make predictions and the story of its training."""

from dataclasses import dataclass, field

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from mlp.data.columns import Column
from mlp.errors import LabError
from mlp.network.layers import Network
from mlp.network.propagation import Trace, forward
from mlp.training.history import History
from mlp.training.plan import Plan
from mlp.training.progress import Progress
from mlp.training.scaling import Scaling
from mlp.training.settings import Settings


@dataclass(frozen=True, eq=False)
class Model:
    network: Network = field(repr=False)  # on the CPU
    scaling: Scaling = field(repr=False)
    classes: tuple[str, ...]
    plan: Plan = field(repr=False)
    progress: Progress
    history: History = field(repr=False)
    columns: tuple[Column, ...] = field(default=(), repr=False)  # if it learnt from a table

    @property
    def settings(self) -> Settings:
        return self.plan.settings

    @property
    def validation_accuracy(self) -> float | None:
        return self.progress.validation.accuracy if self.progress.validation else None

    @property
    def test_accuracy(self) -> float | None:
        return self.progress.test.accuracy if self.progress.test else None

    def probabilities(self, pixels: ArrayLike) -> Tensor:
        """(pictures, classes), for one picture or many, from 0 for paper to 255 for ink."""
        return self.trace(pixels).scores.softmax(dim=1)

    def trace(self, pixels: ArrayLike) -> Trace:
        return forward(self.network, self.scaling(self._rows(pixels)))

    def predict(self, pixels: ArrayLike) -> list[str]:
        """The likeliest class of each picture."""
        return [self.classes[index] for index in self.probabilities(pixels).argmax(dim=1).tolist()]

    def _rows(self, pixels: ArrayLike) -> Tensor:
        try:
            values = torch.from_numpy(np.asarray(pixels).astype(np.float32))
        except (TypeError, ValueError):
            raise LabError("Give an array of pixels. For a picture file, use mlp.read.") from None
        features, shape = self.network.widths[0], tuple(values.shape)
        if not self.settings.has_pictures:
            if shape[-1:] != (features,):
                raise LabError(f"An example must have {features} inputs, not the shape {shape}.")
            return values.reshape(-1, features)
        if features not in (np.prod(shape[-1:]), np.prod(shape[-2:])):
            raise LabError(f"A picture must be 28 × 28 or {features} pixels, not of shape {shape}.")
        if not ((values >= 0) & (values <= 255)).all():
            raise LabError("Pixels must be numbers from 0 to 255.")
        if values.numel() and values.max() <= 1 and values.any():
            raise LabError("Pixels must run from 0 to 255, but these end at 1. Multiply by 255.")
        return values.reshape(-1, features)
