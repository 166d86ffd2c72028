"""The network as an SVG drawing: neurons in columns, and weights as lines between them."""

from collections import defaultdict
from html import escape

import numpy as np
from torch import Tensor

from mlp.data.mnist import DIGITS, SIDE
from mlp.figures.colours import NEGATIVE, POSITIVE
from mlp.names import shortened
from mlp.training.model import Model

WIDTH, HEIGHT = 360, 400
TOP, BOTTOM, MARGIN = 44, 12, 24
MOST_SHOWN = 16  # a layer this narrow is drawn whole
SHOWN_OF_WIDE = 12
NAMES_WIDTH = 76
STRENGTHS = 4  # lines are grouped by strength, so that the drawing has few elements

# A column down the middle of the picture: pixels near the edge are nearly always blank.
SHOWN_PIXELS = [row * SIDE + SIDE // 2 for row in range(3, SIDE - 2, 2)]


def network_diagram(model: Model) -> str:
    widths = model.network.widths
    shown = [list(range(width if width <= MOST_SHOWN else SHOWN_OF_WIDE)) for width in widths]
    if model.settings.has_pictures:
        shown[0] = SHOWN_PIXELS
    right = WIDTH - MARGIN - NAMES_WIDTH * _are_long(model.classes)
    xs = np.linspace(MARGIN, right, len(widths)).round().astype(int).tolist()
    ys = [_heights(len(some) + (len(some) < n)) for some, n in zip(shown, widths, strict=True)]

    parts = []
    for layer, W in enumerate(model.network.weights):
        visible = W[shown[layer]][:, shown[layer + 1]]
        parts += weight_lines(visible, xs[layer], ys[layer], xs[layer + 1], ys[layer + 1])
    for layer, width in enumerate(widths):
        names = model.classes if layer == len(widths) - 1 else ()
        parts += _column(xs[layer], ys[layer], len(shown[layer]), width, names)
        parts.append(f'<text x="{xs[layer]}" y="28" class="count">{width}</text>')
    first = "pixels" if model.settings.has_pictures else "inputs"
    last = "digits" if model.classes == DIGITS else "classes"
    parts.append(f'<text x="{xs[0]}" y="12">{first}</text><text x="{xs[-1]}" y="12">{last}</text>')
    if len(widths) > 2:
        hidden = f"hidden, {model.network.activation.label}"
        parts.append(f'<text x="{(MARGIN + right) // 2}" y="12">{hidden}</text>')
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="A diagram of the network">'
        f"{''.join(parts)}</svg>"
    )


def _are_long(names: tuple[str, ...]) -> bool:
    """Too long to write inside their neurons."""
    return any(len(name) > 2 for name in names)


def _heights(places: int) -> list[int]:
    gap = min(34, (HEIGHT - TOP - BOTTOM) / max(1, places - 1))
    middle = (TOP + HEIGHT - BOTTOM) / 2
    return [round(middle + gap * (place - (places - 1) / 2)) for place in range(places)]


def weight_lines(
    W: Tensor, left: int, left_ys: list[int], right: int, right_ys: list[int]
) -> list[str]:
    weights = W.nan_to_num(0, 0, 0).numpy()
    levels = np.round(STRENGTHS * (weights / max(np.abs(weights).max(), 1e-30))).astype(int)
    paths: dict[int, list[str]] = defaultdict(list)
    for i, j in zip(*levels.nonzero(), strict=True):
        paths[levels[i, j]].append(f"M{left} {left_ys[i]}L{right} {right_ys[j]}")
    return [
        f'<path d="{"".join(paths[level])}" stroke="{POSITIVE if level > 0 else NEGATIVE}" '
        f'stroke-width="{0.5 * abs(level)}" opacity="{abs(level) / STRENGTHS}"/>'
        for level in sorted(paths, key=abs)
    ]


def _column(x: int, ys: list[int], shown: int, width: int, names: tuple[str, ...]) -> list[str]:
    parts = [f'<circle cx="{x}" cy="{y}" r="{11 if names else 7}"/>' for y in ys[:shown]]
    place = f'x="{x + 15}" class="beside"' if _are_long(names) else f'x="{x}" class="count"'
    parts += [
        f'<text {place} y="{y + 5}">{escape(shortened(name, 12))}</text>'
        for y, name in zip(ys[:shown], names, strict=False)
    ]
    if shown < width:
        parts.append(f'<text x="{x}" y="{ys[-1] + 4}" class="count">⋮</text>')
    return parts
