"""A network's weights and biases."""

from itertools import pairwise

from torch import Tensor

from mlp.network.activations import Activation


def count_parameters(widths: tuple[int, ...]) -> int:
    return sum((n_in + 1) * n_out for n_in, n_out in pairwise(widths))


class Network:
    """Fully connected layers f(XW + b) under a softmax. One column of W is one neuron.

    `widths` runs from the inputs to the classes. Every W and b is a view of the one vector
    `parameters`, so an optimiser updates them all at once. A gradient has the same layout.
    """

    def __init__(self, widths: tuple[int, ...], activation: Activation, parameters: Tensor) -> None:
        self.widths = widths
        self.activation = activation
        self.parameters = parameters

        shapes = list(pairwise(widths))
        sizes = [n_in * n_out for n_in, n_out in shapes]
        self.all_weights = parameters[: sum(sizes)]
        self.weights = [
            W.view(shape) for W, shape in zip(self.all_weights.split(sizes), shapes, strict=True)
        ]
        self.biases = list(parameters[sum(sizes) :].split(list(widths[1:])))

    def holding(self, parameters: Tensor) -> "Network":
        """The same layers with other numbers in them."""
        return Network(self.widths, self.activation, parameters)
