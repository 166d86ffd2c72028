import math

import pytest
import torch
from torch.nn import functional

from mlp.network.activations import ACTIVATIONS
from mlp.network.initialisation import initialise
from mlp.network.layers import Network, count_parameters
from mlp.network.optimisers import OPTIMISERS
from mlp.network.products import product
from mlp.network.propagation import add_penalties, backward, forward, negative_log_likelihood

TORCH_ACTIVATIONS = {
    "relu": torch.nn.ReLU(),
    "leaky-relu": torch.nn.LeakyReLU(0.01),
    "gelu": torch.nn.GELU(),
    "tanh": torch.nn.Tanh(),
    "sigmoid": torch.nn.Sigmoid(),
    "linear": torch.nn.Identity(),
}
REGULARISERS = {"l1": 0.01, "l2": 0.02, "dropout": 0.3, "smoothing": 0.1}


def random(*shape, seed=0):
    return torch.randn(*shape, dtype=torch.float64, generator=torch.Generator().manual_seed(seed))


@pytest.mark.parametrize("used", [(), *[(name,) for name in REGULARISERS], tuple(REGULARISERS)])
@pytest.mark.parametrize("depth", range(9))
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradient_matches_autograd(activation, depth, used):
    l1, l2, dropout, smoothing = (REGULARISERS[name] * (name in used) for name in REGULARISERS)
    widths = (7, *[6, 5, 8, 4, 6, 7, 5, 6][:depth], 3)
    network = Network(widths, ACTIVATIONS[activation], 0.6 * random(count_parameters(widths)))
    X, labels = random(9, 7, seed=1), torch.arange(9) % 3
    masks = [(random(9, n, seed=n) > -0.5).double() / (1 - dropout) for n in widths[1:-1]]
    masks = masks if dropout else []

    gradient = network.holding(torch.full_like(network.parameters, math.nan))
    targets = functional.one_hot(labels).double() * (1 - smoothing) + smoothing / 3
    backward(network, forward(network, X, masks), targets, gradient)
    add_penalties(network, gradient, l1, l2)

    reference = network.holding(network.parameters.clone().requires_grad_())
    for layer, (W, b) in enumerate(zip(reference.weights, reference.biases, strict=True)):
        X = X @ W + b
        if layer < depth:
            X = TORCH_ACTIVATIONS[activation](X) * (masks[layer] if masks else 1)
    loss = functional.cross_entropy(X, labels, label_smoothing=smoothing)
    loss += sum(l1 * W.abs().sum() + l2 * (W**2).sum() for W in reference.weights)
    loss.backward()
    torch.testing.assert_close(
        gradient.parameters, reference.parameters.grad, rtol=1e-9, atol=1e-12
    )


def test_a_column_of_weights_is_a_neuron():
    network = Network((2, 2, 2), ACTIVATIONS["relu"], torch.zeros(12))
    network.weights[0][:, 0] = torch.tensor([1.0, 10.0])
    network.biases[0][:] = torch.tensor([0.5, -1.0])
    assert forward(network, torch.tensor([[2.0, 3.0]])).activations[0].tolist() == [[32.5, 0.0]]


def test_loss_is_minus_log_of_the_true_class_probability():
    scores = torch.tensor([[0.2, 0.8], [0.5, 0.5]]).log()
    losses = negative_log_likelihood(scores, torch.tensor([1, 0]))
    assert losses.tolist() == pytest.approx([-math.log(0.8), -math.log(0.5)])


@pytest.mark.parametrize("rows", [3, 128])
def test_product_is_right_by_either_route(rows):
    A, B, plus = random(784, rows).T, random(784, 64, seed=1), random(64, seed=2)
    out = torch.empty(rows, 64)
    product(A.float(), B.float(), plus.float(), out=out)
    torch.testing.assert_close(out.double(), A @ B + plus, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize(
    ("name", "make_reference"),
    [
        ("sgd", lambda p: torch.optim.SGD(p, lr=0.1)),
        ("nesterov", lambda p: torch.optim.SGD(p, lr=0.1, momentum=0.9, nesterov=True)),
        ("adam", lambda p: torch.optim.Adam(p, lr=0.1)),
    ],
)
def test_optimiser_matches_torch(name, make_reference):
    optimiser, ours, theirs = OPTIMISERS[name], random(20), random(20)
    memory = torch.zeros(optimiser.memory_vectors, 20).double().unbind()
    reference = make_reference([theirs])
    for step in range(30):
        theirs.grad = random(20, seed=step + 1)
        rate = torch.tensor(0.1 * optimiser.rate_correction(step), dtype=torch.float64)
        optimiser.update(ours, theirs.grad.clone(), memory, rate)
        reference.step()
    torch.testing.assert_close(ours, theirs, rtol=0, atol=1e-4)


@pytest.mark.parametrize(
    ("rule", "activation", "limit"),
    [
        ("glorot", "tanh", math.sqrt(6 / 500)),
        ("glorot", "sigmoid", 4 * math.sqrt(6 / 500)),
        ("he", "relu", math.sqrt(6 / 300)),
        ("zeros", "relu", 0),
    ],
)
@pytest.mark.parametrize("zero_output", [False, True])
def test_initial_weights(rule, activation, limit, zero_output):
    widths = (300, 200, 10)
    network = Network(widths, ACTIVATIONS[activation], torch.ones(count_parameters(widths)))
    initialise(network, rule, 0.5, zero_output, torch.Generator().manual_seed(0))
    assert network.weights[0].max() == pytest.approx(limit / 2, rel=0.01)
    assert network.weights[0].min() == pytest.approx(-limit / 2, rel=0.01)
    assert not any(b.any() for b in network.biases)
    assert network.weights[1].any() == (limit > 0 and not zero_output)
