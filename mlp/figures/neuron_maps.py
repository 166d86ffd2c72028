"""A network on the plane, with each neuron drawn as the map of its own output."""

from html import escape

import numpy as np

from mlp.data.points import EXTRA_INPUTS
from mlp.figures.diagram import weight_lines
from mlp.figures.lit_network import Neuron
from mlp.figures.plane import neuron_map, trace_over_plane
from mlp.training.model import Model

WIDTH, HEIGHT, TOP, LEFT, RIGHT = 520, 440, 22, 42, 54
MOST_SHOWN = 16
LARGEST_TILE = 52
MAP_CELLS = 20


def input_names(model: Model) -> list[str]:
    return ["x", "y", *(EXTRA_INPUTS[name].label for name in model.settings.extra_inputs)]


def neuron_maps(model: Model, chosen: Neuron | None) -> str:
    trace, widths = trace_over_plane(model, MAP_CELLS), model.network.widths
    shown = [min(width, MOST_SHOWN) for width in widths]
    roomiest = min(LARGEST_TILE, 0.6 * (WIDTH - LEFT - RIGHT) / len(widths))
    pitches = [min(1.3 * roomiest, (HEIGHT - TOP) / count) for count in shown]
    tiles = [min(roomiest, pitch - 3) for pitch in pitches]
    xs = np.linspace(LEFT + tiles[0] / 2, WIDTH - RIGHT - tiles[-1] / 2, len(widths))
    ys = [
        [round((HEIGHT + TOP) / 2 + pitch * (place - (count - 1) / 2)) for place in range(count)]
        for pitch, count in zip(pitches, shown, strict=True)
    ]

    parts = []
    for layer, W in enumerate(model.network.weights):
        left, right = (
            round(xs[layer] + tiles[layer] / 2),
            round(xs[layer + 1] - tiles[layer + 1] / 2),
        )
        visible = W[: shown[layer], : shown[layer + 1]]
        parts += weight_lines(visible, left, ys[layer], right, ys[layer + 1])
    for layer, (x, tile) in enumerate(zip(xs, tiles, strict=True)):
        for number, y in enumerate(ys[layer]):
            place = f'x="{x - tile / 2:.0f}" y="{y - tile / 2:.0f}" '
            place += f'width="{tile:.0f}" height="{tile:.0f}"'
            tap = f' data-layer="{layer - 1}" data-number="{number}"' if layer else ""
            mark = ' class="chosen"' if chosen == (layer - 1, number) else ""
            picture = neuron_map(trace, layer - 1, number)
            parts.append(f'<image href="{picture}" {place}/><rect {place}{tap}{mark}/>')
        count = (
            f"{widths[layer]}"
            if shown[layer] == widths[layer]
            else f"{MOST_SHOWN} of {widths[layer]}"
        )
        parts.append(f'<text x="{x:.0f}" y="{ys[layer][0] - tile / 2 - 6:.0f}">{count}</text>')
    for x, names, heights in (
        (LEFT / 2, input_names(model), ys[0]),
        (WIDTH - RIGHT / 2, model.classes, ys[-1]),
    ):
        for name, y in zip(names, heights, strict=True):
            parts.append(f'<text x="{x}" y="{y + 4}" class="count">{escape(name)}</text>')
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'aria-label="The network, with a map of each neuron">{"".join(parts)}</svg>'
    )
