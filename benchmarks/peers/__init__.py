"""Other trainers, each written as its own documentation advises, and given our settings."""

from typing import NamedTuple

from torch import Tensor

from mlp.training.scaling import Scaling
from mlp.training.settings import Settings


class Result(NamedTuple):
    seconds: float
    test_accuracy: float


def prepared(settings: Settings) -> list[tuple[Tensor, Tensor]]:
    """Scaled inputs and labels for training, validation and the test. Peers get this for free."""
    data = settings.dataset()
    scaling = Scaling.fit(data.train.inputs, settings.input_divisor, settings.centre)
    return [
        (scaling(part.inputs), part.labels) for part in (data.train, data.validation, data.test)
    ]
