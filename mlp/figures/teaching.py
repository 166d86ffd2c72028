"""The lessons' charts."""

import math
from collections.abc import Sequence

import torch

from mlp.figures import colours
from mlp.figures.charts import LOG_AXIS, Figure, chart, line
from mlp.network.activations import Activation
from mlp.training.snapshots import LayerStatistics

ZERO_LINE = {"zeroline": True, "zerolinecolor": colours.NEUTRAL}


def activation_figure(activation: Activation, at: float) -> Figure:
    z = torch.cat([torch.linspace(-5, 5, 400), torch.tensor([at])])
    a = activation.function(z)
    slopes = activation.derivative(z, a)
    (*xs, _), (*heights, height), (*rises, rise) = z.tolist(), a.tolist(), slopes.tolist()
    tangent = line("tangent", [at - 1, at + 1], [height - rise, height + rise], colours.NEUTRAL)
    traces = [
        line("f(z)", xs, heights, colours.SERIES[0]),
        line("slope f′(z)", xs, rises, colours.SERIES[1]),
        tangent,
        _dots([at, at], [height, rise], list(colours.SERIES[:2])),
    ]
    y_axis = ZERO_LINE | {"range": [-1.4, max(1.4, height + 0.5, min(3, max(heights)))]}
    return chart(
        traces, "z, the neuron's sum", "", ZERO_LINE | {"range": [-5, 5]}, y_axis, legend=True
    )


def softmax_figure(names: Sequence[str], probabilities: Sequence[float], true: int) -> Figure:
    bars = {
        "type": "bar",
        "x": list(names),
        "y": list(probabilities),
        "texttemplate": "%{y:.1%}",
        "textposition": "outside",
        "marker": {
            "color": [
                colours.VALIDATION if i == true else colours.NEUTRAL for i in range(len(names))
            ]
        },
    }
    y_axis = {"range": [0, 1.12], "tickformat": ".0%"}
    return chart([bars], "Class", "Probability", {"type": "category"}, y_axis)


def descent_figure(
    curve: Sequence[tuple[float, float]], path: Sequence[tuple[float, float]]
) -> Figure:
    (weights, losses), (visited, reached) = zip(*curve, strict=True), zip(*path, strict=True)
    steps = line("steps", visited, reached, colours.SERIES[1]) | {"mode": "lines+markers"}
    traces = [line("loss", weights, losses, colours.TRAINING), steps]
    x_axis, y_axis = {"range": [weights[0], weights[-1]]}, {"range": [0, max(losses)]}
    return chart(traces, "One weight", "Loss", x_axis, y_axis, legend=True)


def signal_figure(hidden: Sequence[LayerStatistics]) -> Figure:
    layers = range(1, len(hidden) + 1)
    traces = [
        line(name, layers, [_positive(getattr(layer, name)) for layer in hidden], colour)
        | {"mode": "lines+markers"}
        for name, colour in zip(("activations", "gradients"), colours.SERIES, strict=False)
    ]
    spreads = [_positive(v) for layer in hidden for v in (layer.activations, layer.gradients)]
    powers = [math.log10(spread) for spread in (*spreads, 1e-4, 1) if spread]
    y_axis = {**LOG_AXIS, "range": [min(powers) - 0.3, max(powers) + 0.3]}
    x_axis = {"dtick": 1, "range": [0.5, len(hidden) + 0.5]}
    return chart(traces, "Hidden layer", "Spread before training", x_axis, y_axis, legend=True)


def _positive(value: float) -> float | None:
    return value if 0 < value < math.inf else None


def _dots(x: list[float], y: list[float], colour: list[str]) -> Figure:
    marker = {"size": 12, "color": colour}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": marker,
        "showlegend": False,
    }
