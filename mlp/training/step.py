"""One step of gradient descent."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mlp.network.layers import Network
from mlp.network.optimisers import OPTIMISERS
from mlp.network.propagation import add_penalties, backward, forward
from mlp.training.batches import Batch
from mlp.training.plan import Plan

Step = Callable[[Batch, Tensor], None]


def make_step(network: Network, memory: Sequence[Tensor], plan: Plan) -> Step:
    """The function that learns from one batch at a given rate, changing `network` in place."""
    settings = plan.settings
    update = OPTIMISERS[settings.optimiser].update
    gradient = network.holding(torch.empty_like(network.parameters))

    # In bfloat16 the passes work on rounded copies, as small updates would be lost in rounding.
    # In float32, `to` copies nothing, and copying a tensor onto itself is free.
    dtype = getattr(torch, plan.hardware.precision)
    working = network.holding(network.parameters.to(dtype))
    working_gradient = network.holding(gradient.parameters.to(dtype))

    def step(batch: Batch, rate: Tensor) -> None:
        dropout = () if batch.dropout is None else batch.dropout.split(list(settings.hidden), 1)
        working.parameters.copy_(network.parameters)
        trace = forward(working, batch.inputs, dropout)
        backward(working, trace, batch.targets, working_gradient)
        gradient.parameters.copy_(working_gradient.parameters)
        add_penalties(network, gradient, settings.l1, settings.l2)
        update(network.parameters, gradient.parameters, memory, rate)

    return step
