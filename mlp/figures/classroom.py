"""The board's charts."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from mlp.figures import colours
from mlp.figures.charts import LOG_AXIS, Figure, chart
from mlp.figures.curves import ACCURACY_AXIS, stretched


class Dot(NamedTuple):
    name: str
    value: float
    accuracy: float | None  # None if it diverged
    is_final: bool


def pool_figure(dots: Sequence[Dot], values: Sequence[float], x_title: str) -> Figure:
    """The axis covers all the `values` given out, so that it holds still as results arrive."""

    def trace(name: str, chosen: Sequence[Dot], marker: Figure) -> Figure:
        return {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": [dot.value for dot in chosen],
            "y": [stretched(dot.accuracy or 0) for dot in chosen],
            "text": [escape(dot.name, quote=False) for dot in chosen],
            "hoverinfo": "text",
            "marker": {"size": 13, "color": colours.VALIDATION} | marker,
        }

    dots = sorted(dots, key=lambda dot: dot.value)
    scored = [dot for dot in dots if dot.accuracy is not None]
    blown = [dot for dot in dots if dot.accuracy is None]
    traces = [
        trace("Finished", [dot for dot in scored if dot.is_final], {})
        | {"mode": "lines+markers", "line": {"color": colours.PREVIOUS, "width": 1.5}},
        trace("Training", [dot for dot in scored if not dot.is_final], {"symbol": "circle-open"}),
        trace("Diverged", blown, {"symbol": "x", "color": colours.POSITIVE}),
    ]
    powers = [math.log10(value) for value in values or [1]]
    x_axis = {
        **LOG_AXIS,
        "dtick": 1 if max(powers) - min(powers) > 3 else "D2",
        "range": [min(powers) - 0.15, max(powers) + 0.15],
    }
    y_axis = {**ACCURACY_AXIS, "title": {"text": "Validation accuracy"}}
    y_axis["range"] = [stretched(0) - 0.1, stretched(1)]
    return chart(traces, f"{x_title} (log scale)", "", x_axis, y_axis, legend=True)


def tally_figure(counts: Mapping[str, int]) -> Figure:
    names = [
        "<br>".join(escape(line, quote=False) for line in textwrap.wrap(c, 26)) for c in counts
    ]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(counts.values()),
        "y": names,
        "texttemplate": "%{x}",
        "textposition": "outside",
        "hoverinfo": "skip",
        "marker": {"color": colours.TRAINING},
    }
    most = max(4, *counts.values())
    x_axis = {"range": [0, 1.1 * most], "dtick": math.ceil(most / 8)}
    y_axis = {"type": "category", "autorange": "reversed", "automargin": True, "ticksuffix": "  "}
    return chart([bars], "Students", "", x_axis, y_axis)
