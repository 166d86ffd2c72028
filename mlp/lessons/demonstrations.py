"""Small real networks and calculations for the explorers. Each takes a fraction of a second."""

from functools import cache, lru_cache

import torch
from torch import Tensor

from mlp.network.activations import ACTIVATIONS
from mlp.network.layers import Network
from mlp.network.optimisers import sgd
from mlp.network.propagation import backward, forward, negative_log_likelihood
from mlp.training.fit import fit, untrained
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.presets import adjust, preset_settings
from mlp.training.snapshots import LayerStatistics, statistics_of

DEEP = (64,) * 8


def _plan(preset: str, **changes: object) -> Plan:
    return Plan.start(adjust(preset_settings(preset), {"device": "cpu", **changes}))


@cache
def small_reader() -> Model:
    """784-16-10, after one epoch."""
    return fit(_plan("tiny", hidden=16, activation="tanh", epochs=1, lr=0.2, label_smoothing=0))


@lru_cache(maxsize=128)
def one_layer_on(shape: str, neurons: int, activation: str) -> Model:
    return fit(
        _plan(
            "playground",
            data=shape,
            hidden=neurons,
            activation=activation,
            lr=0.08,
            epochs=250,
            batch_size=112,
        )
    )


def as_one_layer(network: Network) -> tuple[Tensor, Tensor]:
    """The W and b that do all that a network of linear layers does."""
    W, b = network.weights[0], network.biases[0]
    for next_W, next_b in zip(network.weights[1:], network.biases[1:], strict=True):
        W, b = W @ next_W, b @ next_W + next_b
    return W, b


@lru_cache(maxsize=128)
def signals_at_start(activation: str, rule: str, scale: float) -> tuple[LayerStatistics, ...]:
    changes = {"activation": activation, "init": rule, "init_scale": scale}
    return statistics_of(untrained(_plan("quick", hidden=DEEP, train_size=1000, **changes)))


def loss_and_slope(weight: float) -> tuple[float, float]:
    """Of a softmax regression on noisy moons, with one weight free: that from x to orange."""
    examples = (
        adjust(preset_settings("playground"), {"data": "moons", "noise": 0.5}).dataset().train
    )
    network = Network((2, 2), ACTIVATIONS["linear"], torch.zeros(6))
    network.weights[0][0, 1] = weight
    trace, gradient = forward(network, examples.inputs), network.holding(torch.zeros(6))
    backward(network, trace, torch.eye(2)[examples.labels], gradient)
    loss = negative_log_likelihood(trace.scores, examples.labels).mean()
    return loss.item(), gradient.weights[0][0, 1].item()


def descend(weight: float, rate: float, steps: int) -> list[float]:
    path, parameter = [weight], torch.tensor([weight])
    for _ in range(steps):
        sgd(parameter, torch.tensor([loss_and_slope(path[-1])[1]]), (), torch.tensor(rate))
        path.append(parameter.item())
    return path
