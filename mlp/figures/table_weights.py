"""The first layer's weights for a table, with each input's name beside its row."""

import base64
from collections.abc import Sequence
from html import escape

from torch import Tensor

from mlp.data.columns import Column, input_names
from mlp.figures.colours import NEUTRAL
from mlp.figures.pictures import signed_picture
from mlp.names import shortened

MOST_INPUTS = 24
MOST_NEURONS = 32
ROW, NAMES_WIDTH, WIDTH = 18, 150, 380
LONGEST_NAME = 22


def table_weights(W: Tensor, columns: Sequence[Column]) -> str:
    """A picture: a row for each of the first inputs, and a column for each of the first neurons."""
    shown = W[:MOST_INPUTS, :MOST_NEURONS]
    inputs, neurons = shown.shape
    cells, height = min(WIDTH - NAMES_WIDTH, 2 * ROW * neurons), ROW * inputs
    names = "".join(
        f'<text x="{NAMES_WIDTH - 6}" y="{ROW * row + 13}">'
        f"{escape(shortened(name, LONGEST_NAME))}</text>"
        for row, name in enumerate(input_names(columns)[:inputs])
    )
    place = f'x="{NAMES_WIDTH}" width="{cells}" height="{height}"'
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -1 {NAMES_WIDTH + cells + 1} '
        f'{height + 2}" font-family="sans-serif" font-size="12" text-anchor="end" fill="{NEUTRAL}">'
        f'<image href="{signed_picture(shown.flatten(), neurons)}" {place} '
        'preserveAspectRatio="none" style="image-rendering: pixelated"/>'
        f'<rect {place} fill="none" stroke="{NEUTRAL}" stroke-width="0.5"/>{names}</svg>'
    )
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
