"""A network at one moment of its training: its weights, and what flows through each layer."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mlp.data.dataset import Split
from mlp.network.layers import Network, count_parameters
from mlp.network.propagation import backward, forward
from mlp.training.plan import Plan
from mlp.training.scaling import Scaling

MOST_SNAPSHOTS = 40
MOST_SNAPSHOT_BYTES = 256 * 2**20  # for one run
EXAMPLES = 256
VALUES_SAMPLED = 4000
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
FLAT_SLOPE = 0.05  # of the activation's steepest


class Spread(NamedTuple):
    mean: float
    deviation: float
    quantiles: tuple[float, ...]


class LayerStatistics(NamedTuple):
    weights: Spread
    gradients: Spread  # of the plain loss, by the weights
    activations: Spread  # for the output layer, the probabilities
    flat_share: float  # of activations where the slope is nearly zero
    stuck_share: float  # of neurons flat for every example: dead, or saturated


@dataclass(frozen=True)
class Snapshot:
    step: int
    parameters: Tensor
    layers: tuple[LayerStatistics, ...]


def snapshot_steps(plan: Plan) -> list[int]:
    """From step 0, dense at first and sparse later. One more is taken when the run ends."""
    affordable = MOST_SNAPSHOT_BYTES // (4 * count_parameters(plan.settings.widths))
    between = min(MOST_SNAPSHOTS, affordable) - 2
    return sorted({0, *(math.floor(plan.total_steps ** (i / between)) for i in range(between))})


def take_snapshot(step: int, network: Network, scaling: Scaling, examples: Split) -> Snapshot:
    sample = examples.sample(EXAMPLES)
    trace = forward(network, scaling(sample.inputs))
    gradient = network.holding(torch.empty_like(network.parameters))
    one_hot = torch.eye(network.widths[-1], device=sample.labels.device)
    backward(network, trace, one_hot[sample.labels], gradient)

    activation = network.activation
    probe = torch.ones(1) * 1e-3  # just above zero, where every activation is about steepest
    flat_below = FLAT_SLOPE * float(activation.derivative(probe, activation.function(probe)))
    layers = []
    for layer, A in enumerate([*trace.activations, trace.scores.softmax(dim=1)]):
        shares = (0.0, 0.0)
        if layer < len(trace.activations):
            flat = activation.derivative(trace.sums[layer], A).abs() < flat_below
            shares = (flat.float().mean().item(), flat.all(dim=0).float().mean().item())
        spreads = _spread(network.weights[layer]), _spread(gradient.weights[layer]), _spread(A)
        layers.append(LayerStatistics(*spreads, *shares))
    return Snapshot(step, network.parameters.to("cpu", copy=True), tuple(layers))


def _spread(values: Tensor) -> Spread:
    stride = max(1, values.numel() // VALUES_SAMPLED)
    while math.gcd(stride, values.shape[1]) > 1:  # or some neurons would never be sampled
        stride += 1
    sample = np.sort(values.flatten()[::stride].cpu().numpy()).astype(np.float64)
    quantiles = tuple(float(sample[round(q * (len(sample) - 1))]) for q in QUANTILES)
    with np.errstate(invalid="ignore"):  # a diverged run holds infinities
        return Spread(float(sample.mean()), float(sample.std()), quantiles)
