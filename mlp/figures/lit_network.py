"""A network lit up by one picture: every neuron's activation, and the strongest connections."""

import math
from html import escape
from typing import NamedTuple

import torch
from torch import Tensor

from mlp.data.framing import Pixels
from mlp.data.mnist import SIDE
from mlp.figures.colours import NEGATIVE, POSITIVE
from mlp.figures.pictures import ink_picture, signed_picture
from mlp.network.propagation import Trace
from mlp.training.model import Model

WIDTH, HEIGHT, TOP = 520, 300, 20
OUTPUT_WIDTH = 28
GAP_SHARE = 0.3  # of the width, which is left between the layers
CONNECTIONS = 10  # into each layer


class Neuron(NamedTuple):
    layer: int  # 0 is the first after the input
    number: int


class Grid(NamedTuple):
    """Where a layer's cells are drawn, row by row."""

    left: float
    columns: int
    rows: int
    cell: float

    @property
    def top(self) -> float:
        return TOP + (HEIGHT - TOP - self.rows * self.cell) / 2

    @property
    def placement(self) -> str:
        size = f'width="{self.columns * self.cell:.1f}" height="{self.rows * self.cell:.1f}"'
        return f'x="{self.left:.1f}" y="{self.top:.1f}" {size}'

    def middle(self, number: int) -> tuple[float, float]:
        row, column = divmod(number, self.columns)
        x, y = self.left + (column + 0.5) * self.cell, self.top + (row + 0.5) * self.cell
        return round(x, 1), round(y, 1)


def lit_network(
    model: Model, pixels: Pixels, trace: Trace, probabilities: Tensor, chosen: Neuron | None
) -> str:
    inputs, *grids = all_grids = _grids(model.network.widths)
    parts = [f'<image href="{ink_picture(pixels)}" {inputs.placement}/>', _title(inputs, "input")]
    levels = [*(A[0] for A in trace.activations), probabilities]
    for layer, (grid, level) in enumerate(zip(grids, levels, strict=True)):
        parts += [
            f'<image href="{signed_picture(level, grid.columns)}" {grid.placement}/>',
            f'<rect {grid.placement} data-layer="{layer}" data-columns="{grid.columns}" '
            f'data-rows="{grid.rows}"/>',
            _cell_borders(grid),
            _title(grid, f"{len(level):,}"),
        ]
    parts += _connections(model, trace, all_grids, int(probabilities.argmax()))
    initials = [name[:2] for name in model.classes]
    for number, name in enumerate(initials if len(set(initials)) == len(initials) else ()):
        x, y = grids[-1].middle(number)
        parts.append(f'<text x="{x}" y="{y + 5}" class="count">{escape(name)}</text>')
    if chosen:
        x, y = grids[chosen.layer].middle(chosen.number)
        radius = max(6, grids[chosen.layer].cell / 2)
        parts.append(f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" class="chosen"/>')
    return (
        f'<svg viewBox="-2 0 {WIDTH + 4} {HEIGHT + 2}" role="img" '
        f'aria-label="Each layer of the network, lit up">{"".join(parts)}</svg>'
    )


def neuron_panel(
    model: Model, trace: Trace, probabilities: Tensor, neuron: Neuron
) -> dict[str, str]:
    layer, number = neuron
    network = model.network
    weights, inputs = network.weights[layer][:, number], trace.inputs[layer][0]
    columns = math.ceil(math.sqrt(len(weights)))
    is_output = layer == len(trace.activations)
    result = probabilities[number] if is_output else trace.activations[layer][0, number]
    return {
        "weights": signed_picture(weights, columns),
        "products": signed_picture(weights * inputs, columns),
        "sum": f"{weights @ inputs:.3f}",
        "bias": f"{network.biases[layer][number]:.3f}",
        "total": f"{trace.sums[layer][0, number]:.3f}",
        "function": "Probability" if is_output else f"After {network.activation.label}",
        "activation": f"{result:.3f}",
    }


def _grids(widths: tuple[int, ...]) -> list[Grid]:
    room = min(130, (WIDTH * (1 - GAP_SHARE) - OUTPUT_WIDTH) / (len(widths) - 1))
    tall = HEIGHT - TOP

    def fitted(neurons: int) -> Grid:
        shapes = [(columns, math.ceil(neurons / columns)) for columns in range(1, 65)]
        grids = [Grid(0, c, r, min(room / c, tall / r, OUTPUT_WIDTH)) for c, r in shapes]
        return max(grids, key=lambda grid: grid.cell)

    output = Grid(0, 1, widths[-1], min(OUTPUT_WIDTH, tall / widths[-1]))
    grids = [Grid(0, SIDE, SIDE, room / SIDE), *map(fitted, widths[1:-1]), output]
    gap = (WIDTH - sum(grid.columns * grid.cell for grid in grids)) / (len(grids) - 1)
    placed, left = [], 0.0
    for grid in grids:
        placed.append(grid._replace(left=left))
        left += grid.columns * grid.cell + gap
    return placed


def _title(grid: Grid, text: str) -> str:
    x = grid.left + grid.columns * grid.cell / 2
    return f'<text x="{x:.1f}" y="{grid.top - 6:.1f}">{text}</text>'


def _cell_borders(grid: Grid) -> str:
    """So that silent neurons can be seen too, if they are large enough."""
    left, top, cell = grid.left, grid.top, grid.cell
    across = (
        f"M{left:.1f} {top + i * cell:.1f}h{grid.columns * cell:.1f}" for i in range(grid.rows)
    )
    down = (f"M{left + i * cell:.1f} {top:.1f}v{grid.rows * cell:.1f}" for i in range(grid.columns))
    return f'<path class="cells" d="{"".join([*across, *down])}"/>' if cell >= 4 else ""


def _connections(model: Model, trace: Trace, grids: list[Grid], answer: int) -> list[str]:
    """Back from the answer, the connections that carry most: the largest of input × weight."""
    lines, targets = [], torch.tensor([answer])
    for layer in reversed(range(len(model.network.weights))):
        carried = (trace.inputs[layer].T * model.network.weights[layer][:, targets]).nan_to_num()
        sizes, places = carried.abs().flatten().topk(min(CONNECTIONS, carried.numel()))
        sources, columns = places // len(targets), places % len(targets)
        for source, column, size in zip(sources, columns, sizes / sizes[0], strict=True):
            if size > 0:
                (x0, y0), (x1, y1) = (
                    grids[layer].middle(int(source)),
                    grids[layer + 1].middle(int(targets[column])),
                )
                colour = POSITIVE if carried[source, column] > 0 else NEGATIVE
                lines.append(
                    f'<path d="M{x0} {y0}L{x1} {y1}" stroke="{colour}" '
                    f'stroke-width="{0.4 + 1.8 * size:.1f}" opacity="0.75"/>'
                )
        targets = sources.unique()
    return lines
