"""Points on the plane, and what a network makes of every place between them."""

import numpy as np
import torch
from PIL import Image, ImageColor
from torch import Tensor

from mlp.data.dataset import Dataset
from mlp.data.points import REACH, inputs_at
from mlp.figures.colours import POINT_CLASSES
from mlp.figures.pictures import data_url, signed_picture
from mlp.network.propagation import Trace
from mlp.training.model import Model

MOST_CELLS = 72  # along a side
MULTIPLICATIONS = 3e8  # for one map; larger networks get coarser ones
SHADES = 12


def trace_over_plane(model: Model, most_cells: int = MOST_CELLS) -> Trace:
    """A square grid of places, row by row from the top left."""
    affordable = (MULTIPLICATIONS / model.network.parameters.numel()) ** 0.5
    cells = int(np.clip(affordable, 12, most_cells))
    steps = ((torch.arange(cells) + 0.5) * 2 / cells - 1) * REACH
    places = torch.cartesian_prod(-steps, steps).flip(1)
    return model.trace(inputs_at(places, model.settings.extra_inputs))


def regions_picture(trace: Trace) -> str:
    """Each place in the colour of its likeliest class, the deeper the surer."""
    sureness, classes = trace.scores.nan_to_num().softmax(dim=1).max(dim=1)
    chance = 1 / trace.scores.shape[1]
    depth = ((sureness - chance) / (1 - chance) * (SHADES - 1)).nan_to_num().round()
    return _in_class_colours(classes * SHADES + depth, most_opaque=120)


def neuron_map(trace: Trace, layer: int, number: int) -> str:
    """Layer -1 is the inputs. An output's probability is drawn in its own class's colour."""
    if layer == len(trace.activations):
        probability = trace.scores.softmax(dim=1)[:, number].nan_to_num()
        return _in_class_colours(number * SHADES + (probability * (SHADES - 1)).round(), 255)
    outputs = (trace.inputs[0] if layer < 0 else trace.activations[layer])[:, number]
    return signed_picture(outputs, round(len(outputs) ** 0.5))


def _in_class_colours(shades: Tensor, most_opaque: int) -> str:
    cells = round(len(shades) ** 0.5)
    picture = Image.fromarray(shades.byte().view(cells, cells).numpy())
    palette = [
        channel
        for colour in POINT_CLASSES
        for shade in range(SHADES)
        for channel in (*ImageColor.getrgb(colour), most_opaque * shade // (SHADES - 1))
    ]
    picture.putpalette(palette, rawmode="RGBA")
    return data_url(picture)


def plane(background: str, dataset: Dataset) -> str:
    """Training points are filled, and validation points hollow."""
    parts = [f'<image href="{background}" x="-300" y="-300" width="600" height="600"/>']
    for split, style in ((dataset.train, "training-points"), (dataset.validation, "hollow-points")):
        places = (split.inputs[:, :2] * torch.tensor([300, -300]) / REACH).round().int()
        for label, colour in enumerate(POINT_CLASSES):
            dots = "".join(
                f"M{x - 5} {y}a5 5 0 1 0 10 0a5 5 0 1 0-10 0"
                for x, y in places[split.labels == label].tolist()
            )
            parts.append(f'<path d="{dots}" color="{colour}" class="{style}"/>')
    parts.append('<text x="286" y="22">x</text><text x="14" y="-280">y</text>')
    return (
        '<svg class="plane" viewBox="-300 -300 600 600" role="img" '
        'aria-label="The points, over the class that the network gives each place">'
        f'{parts[0]}<path class="axes" d="M-300 0H300M0-300V300"/>{"".join(parts[1:])}</svg>'
    )
