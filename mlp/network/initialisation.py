"""The weights that a network starts from. Biases always start at zero."""

import math

import torch

from mlp.network.activations import Activation
from mlp.network.layers import Network


def glorot(n_in: int, n_out: int, activation: Activation) -> float:
    """Keeps the variance of signals about level, going forwards and going backwards."""
    return activation.glorot_factor * math.sqrt(6 / (n_in + n_out))


def he(n_in: int, n_out: int, activation: Activation) -> float:
    """A variance of 2 / n_in, which makes up for ReLU silencing half of its inputs."""
    return math.sqrt(6 / n_in)


def zeros(n_in: int, n_out: int, activation: Activation) -> float:
    """Fails: neurons that start alike get the same gradient, and so stay alike."""
    return 0.0


# Each rule gives a limit, and weights are drawn uniformly between -limit and +limit.
INITIALISATIONS = {"glorot": glorot, "he": he, "zeros": zeros}


def initialise(
    network: Network, rule: str, scale: float, zero_output: bool, generator: torch.Generator
) -> None:
    network.parameters.zero_()
    for W in network.weights[:-1] if zero_output else network.weights:
        n_in, n_out = W.shape
        limit = scale * INITIALISATIONS[rule](n_in, n_out, network.activation)
        W.uniform_(-limit, limit, generator=generator)
