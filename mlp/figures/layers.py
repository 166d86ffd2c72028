"""Pictures of a network's layers: weights, statistics over time, and maps of what they hold."""

import math
from collections.abc import Mapping, Sequence
from html import escape

import torch
from PIL import Image, ImageColor, ImageDraw
from torch import Tensor

from mlp.data.columns import Column
from mlp.data.mnist import SIDE
from mlp.data.points import REACH
from mlp.figures import colours
from mlp.figures.charts import LOG_AXIS, Figure, chart, line, upright_line
from mlp.figures.pictures import MOST_TILES, data_url, ink_picture, signed_picture, weight_tiles
from mlp.figures.table_weights import table_weights
from mlp.names import shortened
from mlp.training.model import Model
from mlp.training.settings import Settings
from mlp.training.snapshots import LayerStatistics

LARGEST_HEAT_MAP = 96  # rows and columns
COLUMNS_SHOWN = 8
MOST_TAGS = 12  # on a map; more would hide its dots


def heat_map(W: Tensor) -> str:
    """The top left corner of W: a row for each input, and a column for each neuron."""
    corner = W[:LARGEST_HEAT_MAP, :LARGEST_HEAT_MAP]
    return signed_picture(corner.flatten(), corner.shape[1])


def first_layer_picture(model: Model, tiles: int = MOST_TILES) -> str:
    W = model.network.weights[0]
    if model.settings.has_pictures:
        return weight_tiles(W, tiles)
    return table_weights(W, model.columns) if model.columns else heat_map(W)


def example_picture(settings: Settings, inputs: Tensor, label: int) -> str:
    if settings.has_pictures:
        return ink_picture(inputs.round().byte().view(SIDE, SIDE).numpy())
    if not settings.has_points:
        return ""
    picture = Image.new("RGBA", (41, 41))
    pen = ImageDraw.Draw(picture)
    pen.line([0, 20, 40, 20, 20, 20, 20, 0, 20, 40], fill=ImageColor.getrgb(colours.NEUTRAL))
    x, y = (20 + inputs[:2].clamp(-REACH, REACH) * torch.tensor([19, -19]) / REACH).tolist()
    pen.circle((x, y), 3, fill=colours.POINT_CLASSES[label])
    return data_url(picture)


def example_values(columns: Sequence[Column], inputs: Tensor) -> str:
    """The first of a table row's values, a line each."""
    lines = []
    for column, part in zip(
        columns[:COLUMNS_SHOWN],
        inputs.split([c.inputs for c in columns]) if columns else (),
        strict=False,
    ):
        if column.categories:
            value = column.categories[part.argmax()] if part.max() > 0.5 else "–"
        else:
            value = f"{round(float(part) * column.deviation + column.mean, 5):.5g}"
        lines.append(f"{shortened(column.name, 16)}: {shortened(value, 12)}")
    return "\n".join(lines)


def statistic_figure(
    statistics: Mapping[int, Sequence[LayerStatistics]], name: str, title: str, now: int
) -> Figure:
    """One line a layer. Steps are on a log scale that starts at 1, so step 0 is drawn at 0.5."""
    steps, is_share = sorted(statistics), name == "stuck_share"
    layers = len(statistics[steps[0]])
    traces = []
    for layer in range(layers - is_share):
        values = [getattr(statistics[step][layer], name) for step in steps]
        drawable = [v if math.isfinite(v) and (v > 0 or is_share) else None for v in values]
        label = f"Layer {layer + 1}" if layer < layers - 1 else "Output"
        traces.append(line(label, [step or 0.5 for step in steps], drawable, colours.SERIES[layer]))
        traces[-1] |= {"mode": "lines+markers", "marker": {"size": 4}}
    ticks = [10**power for power in range(len(str(steps[-1])))]
    x_axis = {"type": "log", "tickvals": [0.5, *ticks], "ticktext": [f"{t:,}" for t in (0, *ticks)]}
    y_axis = {"range": [-0.03, 1.03], "tickformat": ".0%"} if is_share else LOG_AXIS
    figure = chart(traces, "Step (log scale)", title, x_axis, y_axis)
    figure["layout"]["shapes"] = [upright_line(now or 0.5)]
    return figure


def representation_map(places: Tensor, labels: Tensor, settings: Settings) -> str:
    """A dot for each example, scaled to fill the square, and each class's name at its middle."""
    places = (places - places.mean(dim=0)).nan_to_num(0, 0, 0).double()
    spread = places.square().sum(dim=1).mean().sqrt().clamp(min=1e-30)
    places = (places / spread * torch.tensor([58, -58])).clamp(-98, 98).round().int()
    palette = colours.POINT_CLASSES if settings.has_points else colours.SERIES
    dots, names, classes = [], [], settings.dataset().classes
    for label in labels.unique().tolist():
        own = places[labels == label]
        path = "".join(f"M{x} {y}h0" for x, y in own.tolist())
        dots.append(f'<path d="{path}" stroke="{palette[label % len(palette)]}" class="dots"/>')
        x, y = own.median(dim=0).values.tolist()
        names.append(
            f'<text x="{x}" y="{y + 5}" class="tag">{escape(shortened(classes[label], 12))}</text>'
        )
    return (
        '<svg viewBox="-100 -100 200 200" role="img" aria-label="A map of the examples">'
        f"{''.join(dots + names * (len(names) <= MOST_TAGS))}</svg>"
    )
