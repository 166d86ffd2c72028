"""Makes a network's probabilities mean what they say, by dividing its scores by one number."""

import torch
from torch import Tensor

from mlp.data.dataset import Split
from mlp.network.layers import Network
from mlp.network.propagation import forward
from mlp.training import randomness
from mlp.training.augmentation import Distortion
from mlp.training.scaling import Scaling

EXAMPLES = 2000
TEMPERATURES = torch.logspace(-0.7, 1, 35)


def fit_temperature(network: Network, scaling: Scaling, validation: Split) -> float:
    """The divisor that gives the least loss on validation digits.

    They are distorted first, since other people's writing is harder than MNIST's own.
    """
    sample, device = validation.sample(EXAMPLES), validation.inputs.device
    distort = Distortion(strength=1, elastic=0.5, device=device)
    numbers = randomness.uniform(
        0, "calibration", range(len(sample)), distort.numbers_needed, device
    )
    scores = forward(network, scaling(distort(sample.inputs.float(), numbers))).scores
    return _least_loss(scores.cpu(), sample.labels.cpu())


def _least_loss(scores: Tensor, labels: Tensor) -> float:
    cooled = scores.T / TEMPERATURES[:, None, None]  # (temperatures, classes, examples)
    losses = -cooled.log_softmax(dim=1)[:, labels, torch.arange(len(labels))].mean(dim=1)
    return float(TEMPERATURES[losses.argmin()])
