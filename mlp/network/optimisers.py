"""Ways to turn a gradient into a change of the parameters.

Each updates `parameters` and its own `memory` in place, and may overwrite `gradient`.
The rate is a tensor, so that a step recorded once on a GPU can be replayed at any rate.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

MOMENTUM = 0.9
SQUARE_MOMENTUM = 0.999
EPSILON = 1e-8


def sgd(parameters: Tensor, gradient: Tensor, memory: Sequence[Tensor], rate: Tensor) -> None:
    parameters.addcmul_(gradient, rate, value=-1)  # w -= rate × g


def nesterov(parameters: Tensor, gradient: Tensor, memory: Sequence[Tensor], rate: Tensor) -> None:
    (velocity,) = memory
    torch.add(gradient, velocity, alpha=MOMENTUM, out=velocity)  # v = g + 0.9 v
    look_ahead = gradient.add_(velocity, alpha=MOMENTUM)  # g + 0.9 v
    parameters.addcmul_(look_ahead, rate, value=-1)


def adam(parameters: Tensor, gradient: Tensor, memory: Sequence[Tensor], rate: Tensor) -> None:
    mean, mean_square = memory  # running averages of g and of g²
    mean.lerp_(gradient, 1 - MOMENTUM)
    mean_square.lerp_(gradient.mul_(gradient), 1 - SQUARE_MOMENTUM)
    over_typical_size = torch.add(mean_square, EPSILON**2, out=gradient).rsqrt_()  # 1 / √(v + ε²)
    direction = over_typical_size.mul_(mean)
    parameters.addcmul_(direction, rate, value=-1)


def adam_correction(step: int) -> float:
    """Both averages start at zero, so early on they are too small by a known factor."""
    return math.sqrt(1 - SQUARE_MOMENTUM ** (step + 1)) / (1 - MOMENTUM ** (step + 1))


@dataclass(frozen=True)
class Optimiser:
    label: str
    update: Callable[[Tensor, Tensor, Sequence[Tensor], Tensor], None]
    memory_vectors: int
    suitable_rate: float
    rate_correction: Callable[[int], float] = lambda step: 1.0


OPTIMISERS = {
    "sgd": Optimiser("SGD", sgd, 0, suitable_rate=0.5),
    "nesterov": Optimiser("Nesterov momentum", nesterov, 1, suitable_rate=0.2),
    "adam": Optimiser("Adam", adam, 2, suitable_rate=0.003, rate_correction=adam_correction),
}
