"""Experiments on a network that leave it untouched. They never use the test set."""

import math
from collections.abc import Collection

import torch
from torch import Tensor
from torch.nn import functional

from mlp.data.dataset import Split
from mlp.data.mnist import PIXELS, SIDE, pixel_shuffle
from mlp.data.points import inputs_at
from mlp.network.propagation import Trace, forward
from mlp.training import randomness
from mlp.training.model import Model
from mlp.training.settings import Settings

# What one look at a network may cost. For a large network, that means fewer examples.
MULTIPLICATIONS = 2.6e9
ACTIVATIONS_KEPT = 8e6
FEWEST_EXAMPLES = 100
RIDGE = 0.05


def affordable(model: Model, examples: Split, most: int = 10_000) -> Split:
    network = model.network
    by_work = MULTIPLICATIONS / network.parameters.numel()
    count = int(
        max(FEWEST_EXAMPLES, min(most, by_work, ACTIVATIONS_KEPT / sum(network.widths[1:])))
    )
    return examples if count >= len(examples) else examples.sample(count)


def run_through(model: Model, inputs: Tensor, off: Collection[tuple[int, int]] = ()) -> Trace:
    """`off` lists the (layer, number) of hidden neurons that are made to output nothing."""
    masks = [torch.ones(width) for width in model.settings.hidden] if off else []
    for layer, number in off:
        masks[layer][number] = 0
    return forward(model.network, model.scaling(inputs), masks)


def accuracy_of(trace: Trace, labels: Tensor) -> float:
    return (trace.scores.argmax(dim=1) == labels).float().mean().item()


def confusion(trace: Trace, labels: Tensor) -> Tensor:
    """Counts, with a row for each true class and a column for each answer."""
    classes = trace.scores.shape[1]
    cells = labels * classes + trace.scores.argmax(dim=1)
    return cells.bincount(minlength=classes**2).view(classes, classes)


def disturb(settings: Settings, inputs: Tensor, shift: float, turn: float, noise: float) -> Tensor:
    """`shift` is to the right, in pixels or tenths of x. `turn` is in degrees, anticlockwise."""
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    if settings.has_points:
        places = inputs[:, :2] @ torch.tensor([[cos, sin], [-sin, cos]])
        places += torch.tensor([shift / 10, 0]) + noise * _noise(places)
        return inputs_at(places, settings.extra_inputs)

    if not settings.has_pictures:
        return inputs + noise * _noise(inputs)

    order = torch.arange(PIXELS) if settings.can_distort else pixel_shuffle()
    pixels = inputs.float() if settings.can_distort else inputs[:, order.argsort()].float()
    if shift or turn:
        back = -2 * shift / SIDE
        source = torch.tensor([[[cos, -sin, back * cos], [sin, cos, back * sin]]])
        grid = functional.affine_grid(source, [1, 1, SIDE, SIDE], align_corners=False)
        pictures = pixels.view(1, -1, SIDE, SIDE)  # as channels, which share one grid
        pixels = functional.grid_sample(pictures, grid, align_corners=False).view(-1, PIXELS)
    if noise:
        pixels = (pixels + 255 * noise * _noise(pixels)).clamp(0, 255)
    return pixels if settings.can_distort else pixels[:, order]


def _noise(like: Tensor) -> Tensor:
    """The same every time. Its rows repeat, which no example can tell."""
    rows = torch.randn(499, like.shape[1], generator=randomness.generator(0, "disturbance"))
    return rows[torch.arange(len(like)) % len(rows)]


def fit_flat_view(values: Tensor, labels: Tensor, classes: int) -> Tensor:
    """A linear map (width, 2) that sends the classes towards places on a ring: ridge regression."""
    centred = (values - values.mean(dim=0)).nan_to_num(0, 0, 0)
    centred = centred / centred.abs().max().clamp(min=1e-20)
    angles = 2 * math.pi * labels / classes
    targets = torch.stack([angles.sin(), angles.cos()], dim=1)
    if classes == 2:  # a ring of two is a line, so spread each class along the other axis
        alike = centred @ centred.std(dim=0)
        targets[:, 0] = 0.6 * alike / alike.std().clamp(min=1e-20)
    gram = centred @ centred.T
    gram.diagonal().add_(RIDGE * gram.diagonal().mean() * len(gram) ** 0.5 + 1e-9)
    return centred.T.mm(torch.linalg.solve(gram, targets))
