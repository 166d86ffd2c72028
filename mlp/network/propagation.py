"""The forward pass, the loss, and backpropagation. One row of X is one example."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from mlp.network.layers import Network
from mlp.network.products import product, softmax


@dataclass(frozen=True)
class Trace:
    """What the forward pass worked out, layer by layer. Backpropagation needs all of it."""

    inputs: list[Tensor]  # X, as each layer received it
    sums: list[Tensor]  # Z = XW + b
    activations: list[Tensor]  # A = f(Z), for the hidden layers
    dropout: Sequence[Tensor]

    @property
    def scores(self) -> Tensor:
        """The output layer's sums, (examples, classes). Softmax turns them into probabilities."""
        return self.sums[-1]


def forward(network: Network, X: Tensor, dropout: Sequence[Tensor] = ()) -> Trace:
    """`dropout` holds a mask for each hidden layer: 0 drops a neuron, 1 / (1 - p) keeps it."""
    trace = Trace([], [], [], dropout)
    hidden_layers = len(network.weights) - 1
    for layer, (W, b) in enumerate(zip(network.weights, network.biases, strict=True)):
        Z = product(X, W, plus=b)  # (examples, n_in) @ (n_in, n_out)
        trace.inputs.append(X)
        trace.sums.append(Z)
        if layer < hidden_layers:
            A = network.activation.function(Z)
            trace.activations.append(A)
            X = A * dropout[layer] if dropout else A
    return trace


def negative_log_likelihood(scores: Tensor, labels: Tensor) -> Tensor:
    """Each example's loss: -log of the probability that was given to its true class."""
    return -scores.log_softmax(dim=1).gather(1, labels[:, None])[:, 0]


def backward(network: Network, trace: Trace, targets: Tensor, gradient: Network) -> None:
    """Fill `gradient` with the derivative of the mean loss by every weight and bias.

    A row of `targets` holds the probabilities wanted: 1 for the true class, unless smoothed.
    """
    # For softmax, the loss's derivative by the scores is simply got - wanted.
    probabilities = softmax(trace.scores, targets.dtype)
    errors = ((probabilities - targets) / targets.shape[0]).to(trace.scores.dtype)
    for layer, dZ in backpropagate(network, trace, errors):
        product(trace.inputs[layer].T, dZ, out=gradient.weights[layer])  # dW = Xᵀ dZ
        torch.sum(dZ, dim=0, out=gradient.biases[layer])


def backpropagate(network: Network, trace: Trace, dZ: Tensor) -> Iterator[tuple[int, Tensor]]:
    """From a derivative by the scores, that by each layer's sums Z, last layer first."""
    for layer in reversed(range(len(network.weights))):
        yield layer, dZ
        if layer > 0:
            below = layer - 1
            dA = product(dZ, network.weights[layer].T)  # the chain rule, back through W ...
            if trace.dropout:
                dA *= trace.dropout[below]
            slope = network.activation.derivative(trace.sums[below], trace.activations[below])
            dZ = dA.mul_(slope)  # ... and back through f


def add_penalties(network: Network, gradient: Network, l1: float, l2: float) -> None:
    """Add the derivative of l1 × Σ|w| + l2 × Σw². Biases go free."""
    if l1:
        gradient.all_weights.add_(network.all_weights.sign(), alpha=l1)
    if l2:
        gradient.all_weights.add_(network.all_weights, alpha=2 * l2)
