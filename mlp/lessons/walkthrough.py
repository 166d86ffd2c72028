"""One step of gradient descent on one example, taken apart, by the engine's own functions."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from mlp.network.activations import ACTIVATIONS
from mlp.network.layers import Network
from mlp.network.optimisers import sgd
from mlp.network.propagation import (
    Trace,
    backpropagate,
    backward,
    forward,
    negative_log_likelihood,
)

NUDGE = 1e-5


class Weight(NamedTuple):
    layer: int
    source: int
    target: int


class Chain(NamedTuple):
    """The factors of one weight's gradient."""

    input: float  # what the weight multiplies
    by_sum: float  # the loss's derivative by its neuron's sum
    slope: float | None  # of a hidden neuron's activation
    onward: list[tuple[float, float]]  # a hidden neuron's outgoing weights, with their `by_sum`


def tiny_network() -> Network:
    """Two inputs, two tanh neurons and two classes, with numbers that are easy to follow."""
    parameters = [0.5, -0.4, 0.3, 0.8, 0.7, -0.2, -0.5, 0.6, 0.1, -0.1, 0.0, 0.0]
    return Network((2, 2, 2), ACTIVATIONS["tanh"], torch.tensor(parameters, dtype=torch.float64))


@dataclass(frozen=True, eq=False)
class Walkthrough:
    network: Network  # in float64, so that the finite difference is not lost in rounding
    inputs: Tensor  # (1, features)
    label: int

    @cached_property
    def trace(self) -> Trace:
        return forward(self.network, self.inputs)

    @cached_property
    def probabilities(self) -> Tensor:
        return self.trace.scores.softmax(dim=1)[0]

    @cached_property
    def loss(self) -> float:
        return negative_log_likelihood(self.trace.scores, torch.tensor([self.label])).item()

    @cached_property
    def gradient(self) -> Network:
        gradient = self.network.holding(torch.empty_like(self.network.parameters))
        backward(self.network, self.trace, self._target, gradient)
        return gradient

    def value(self, weight: Weight, of: Network | None = None) -> float:
        return float((of or self.network).weights[weight.layer][weight.source, weight.target])

    def steepest_weight(self, layer: int) -> Weight:
        sizes = self.gradient.weights[layer].abs()
        return Weight(layer, *divmod(int(sizes.argmax()), sizes.shape[1]))

    def chain(self, weight: Weight) -> Chain:
        layer, source, target = weight
        by_sums = dict(backpropagate(self.network, self.trace, self.probabilities - self._target))
        given, by_sum = self.trace.inputs[layer][0, source].item(), by_sums[layer][0, target].item()
        if layer == len(self.trace.activations):
            return Chain(given, by_sum, None, [])
        z, a = self.trace.sums[layer], self.trace.activations[layer]
        slope = self.network.activation.derivative(z, a)[0, target].item()
        outgoing = self.network.weights[layer + 1][target].tolist()
        onward = list(zip(outgoing, by_sums[layer + 1][0].tolist(), strict=True))
        return Chain(given, by_sum, slope, onward)

    def loss_if_nudged(self, weight: Weight, by: float) -> float:
        nudged = self.network.holding(self.network.parameters.clone())
        nudged.weights[weight.layer][weight.source, weight.target] += by
        return Walkthrough(nudged, self.inputs, self.label).loss

    def after_step(self, rate: float) -> "Walkthrough":
        parameters = self.network.parameters.clone()
        sgd(parameters, self.gradient.parameters, (), torch.tensor(rate, dtype=torch.float64))
        return Walkthrough(self.network.holding(parameters), self.inputs, self.label)

    @property
    def _target(self) -> Tensor:
        return torch.eye(self.network.widths[-1], dtype=torch.float64)[None, self.label]
