"""A network at one moment of its training: its weights, and what flows through each layer."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from mlp.data.dataset import Split
from mlp.network.layers import Network, count_parameters
from mlp.network.optimisers import OPTIMISERS
from mlp.network.propagation import backward, forward
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.scaling import Scaling

MOST_SNAPSHOT_BYTES = 512 * 2**20  # for one run
FIRST_CHECKPOINT_SHARE = 0.04
EXAMPLES = 256
FLAT_SLOPE = 0.05  # of the activation's steepest


class LayerStatistics(NamedTuple):
    """The first three are standard deviations."""

    weights: float
    gradients: float  # of the plain loss, by the weights
    activations: float  # for the output layer, of the probabilities
    stuck_share: float  # of the neurons: dead or saturated for nearly every example
    are_identical: bool  # whether all its neurons have the same weights


def snapshot_steps(plan: Plan, most: int) -> list[int]:
    """Dense at first and sparse later. One more is taken when the run ends."""
    size = 4 * count_parameters(plan.settings.widths) * kept_vectors(plan, plan.total_steps)
    between, steps = min(most, MOST_SNAPSHOT_BYTES // size) - 2, plan.total_steps - plan.first_step
    later = (math.floor(steps ** (i / between)) for i in range(between))
    return sorted({plan.first_step + step for step in (0, *later)})


def is_checkpoint(plan: Plan, step: int) -> bool:
    """Whether a snapshot has all that a branch needs. The many early ones are only looked at."""
    return step == 0 or step >= FIRST_CHECKPOINT_SHARE * plan.total_steps


def kept_vectors(plan: Plan, step: int) -> int:
    return 1 + OPTIMISERS[plan.settings.optimiser].memory_vectors * is_checkpoint(plan, step)


def layer_statistics(
    network: Network, scaling: Scaling, examples: Split
) -> tuple[LayerStatistics, ...]:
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
        W, stuck = network.weights[layer], 0.0
        if layer < len(trace.activations):
            is_flat = activation.derivative(trace.sums[layer], A).abs() < flat_below
            # A ReLU is meant to be silent for most examples. It is dead only if it always is.
            stuck = _share(
                is_flat.all(dim=0) if activation.can_die else is_flat.float().mean(0) > 0.8
            )
        identical = W.shape[1] > 1 and torch.allclose(W[:, :8], W[:, :1], rtol=1e-3, atol=1e-9)
        spreads = _deviation(W), _deviation(gradient.weights[layer]), _deviation(A)
        layers.append(LayerStatistics(*spreads, stuck, identical))
    return tuple(layers)


def statistics_of(model: Model) -> tuple[LayerStatistics, ...]:
    examples = model.settings.dataset().train[: model.settings.train_size]
    return layer_statistics(model.network, model.scaling, examples)


def _share(flags: Tensor) -> float:
    return flags.float().mean().item()


def _deviation(values: Tensor) -> float:
    return values.std(correction=0).item()
