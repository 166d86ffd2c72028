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
# A few examples that are all right would otherwise make the network certain of everything.
PULL_TOWARDS_ONE = 4


def fit_temperature(
    network: Network, scaling: Scaling, validation: Split, distorted: bool = True
) -> float:
    """The divisor that gives the least loss on validation pictures.

    Handwriting is distorted first, since other people's is harder than the data set's own.
    """
    sample, device = validation.sample(EXAMPLES), validation.inputs.device
    pixels = sample.inputs.float()
    if distorted:
        distort = Distortion(strength=1, elastic=0.5, device=device)
        numbers = randomness.uniform(
            0, "calibration", range(len(sample)), distort.numbers_needed, device
        )
        pixels = distort(pixels, numbers)
    return _least_loss(forward(network, scaling(pixels)).scores.cpu(), sample.labels.cpu())


def _least_loss(scores: Tensor, labels: Tensor) -> float:
    cooled = scores.T / TEMPERATURES[:, None, None]  # (temperatures, classes, examples)
    losses = -cooled.log_softmax(dim=1)[:, labels, torch.arange(len(labels))].sum(dim=1)
    return float(TEMPERATURES[(losses + PULL_TOWARDS_ONE * TEMPERATURES.log() ** 2).argmin()])
