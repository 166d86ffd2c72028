"""Each activation function f, beside its derivative.

A derivative is given both z and a = f(z), and uses whichever is cheaper.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

LEAK = 0.01


def tanh(z: Tensor) -> Tensor:
    return torch.tanh(z)


def tanh_derivative(z: Tensor, a: Tensor) -> Tensor:
    return 1 - a * a


def sigmoid(z: Tensor) -> Tensor:
    """1 / (1 + exp(-z))"""
    return torch.sigmoid(z)


def sigmoid_derivative(z: Tensor, a: Tensor) -> Tensor:
    return a * (1 - a)


def relu(z: Tensor) -> Tensor:
    """max(z, 0)"""
    return torch.relu(z)


def relu_derivative(z: Tensor, a: Tensor) -> Tensor:
    return a.sign()  # 1 where the neuron fired, 0 elsewhere


def leaky_relu(z: Tensor) -> Tensor:
    """max(z, LEAK × z)"""
    return functional.leaky_relu(z, LEAK)


def leaky_relu_derivative(z: Tensor, a: Tensor) -> Tensor:
    return z.sign().clamp(min=LEAK)


def gelu(z: Tensor) -> Tensor:
    """z × Φ(z), where Φ is the normal distribution's cumulative probability"""
    return functional.gelu(z)


def gelu_derivative(z: Tensor, a: Tensor) -> Tensor:
    cumulative = (1 + torch.erf(z / math.sqrt(2))) / 2
    density = torch.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    return cumulative + z * density


def linear(z: Tensor) -> Tensor:
    return z


def linear_derivative(z: Tensor, a: Tensor) -> Tensor:
    return torch.ones_like(z)


@dataclass(frozen=True)
class Activation:
    label: str
    function: Callable[[Tensor], Tensor]
    derivative: Callable[[Tensor, Tensor], Tensor]
    glorot_factor: float = 1.0
    can_die: bool = False  # flat on the left only, where the others saturate at both ends


ACTIVATIONS = {
    "relu": Activation("ReLU", relu, relu_derivative, can_die=True),
    "leaky-relu": Activation("Leaky ReLU", leaky_relu, leaky_relu_derivative, can_die=True),
    "gelu": Activation("GELU", gelu, gelu_derivative, can_die=True),
    "tanh": Activation("tanh", tanh, tanh_derivative),
    # Sigmoid's slope at zero is a quarter of tanh's, so its weights start four times as large.
    "sigmoid": Activation("Sigmoid", sigmoid, sigmoid_derivative, glorot_factor=4.0),
    "linear": Activation("None (linear)", linear, linear_derivative),
}
