"""Why a network gave its answer."""

from functools import lru_cache

import torch
from torch import Tensor
from torch.nn import functional

from mlp.data.dataset import Split
from mlp.data.framing import Pixels
from mlp.data.mnist import PIXELS, SIDE
from mlp.data.styles import styled_digits
from mlp.errors import LabError
from mlp.network.propagation import backpropagate, forward
from mlp.training.model import Model
from mlp.training.settings import Settings

PATH_POINTS = 24


def evidence(model: Model, pixels: Pixels, answer: int, rival: int) -> Tensor:
    """Each pixel's share in the answer's lead over its rival, by integrated gradients.

    The gradient is averaged on the way from the network's zero input to this one, so the shares
    add up to the change in that lead.
    """
    network, inputs = model.network, model.scaling(torch.tensor(pixels).flatten())
    path = (torch.arange(PATH_POINTS)[:, None] + 0.5) / PATH_POINTS * inputs
    lead = torch.zeros(PATH_POINTS, len(model.classes))
    lead[:, answer], lead[:, rival] = 1, -1
    *_, (_, first_layer) = backpropagate(network, forward(network, path), lead)
    return inputs.mul(network.weights[0] @ first_layer.mean(dim=0))


def nearest_training_digits(settings: Settings, pixels: Pixels, count: int) -> Split:
    """Compared at half size, where a line that is a pixel off still counts as close."""
    target = _halved(torch.tensor(pixels).view(1, -1))[0]
    try:
        sets = [(settings.dataset().train, settings.real_examples)]
    except LabError:  # a network outlives its data set
        return Split(torch.empty(0, PIXELS, dtype=torch.uint8), torch.empty(0, dtype=torch.long))
    if settings.styled_examples:
        sets.append((styled_digits(), settings.styled_examples))
    found, distances = [], []
    for examples, used in sets:
        small, squares = _prepared(examples, settings.profile.classes)
        closest = (squares[:used] - 2 * (small[:used] @ target)).topk(
            min(count, used), largest=False
        )
        found.append(examples[closest.indices])
        distances.append(closest.values)
    return sum(found[1:], found[0])[torch.cat(distances).argsort()[:count]]


@lru_cache(maxsize=3)
def _prepared(examples: Split, classes: int) -> tuple[Tensor, Tensor]:
    small = torch.cat([_halved(part) for part in examples.inputs.split(1000)])
    squares = small.norm(dim=1) ** 2
    is_scribble = examples.labels == classes
    return small, squares.masked_fill(is_scribble, torch.inf)


def _halved(pixels: Tensor) -> Tensor:
    return functional.avg_pool2d(pixels.float().view(-1, 1, SIDE, SIDE), 2).flatten(1)
