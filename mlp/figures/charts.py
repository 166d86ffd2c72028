"""The look that all charts share, as Plotly figures in their plain dictionary form.

They are built many times a second, and `go.Figure`'s checks would take longer than the rest.
"""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from mlp.figures import colours

Figure = dict[str, Any]

NO_OPTIONS: Mapping[str, Any] = {}
LOG_AXIS = {"type": "log", "tickformat": "~g", "nticks": 5, "minorloglabels": "complete"}


def chart(
    traces: list[Figure],
    x_title: str,
    y_title: str,
    x_axis: Mapping[str, Any] = NO_OPTIONS,
    y_axis: Mapping[str, Any] = NO_OPTIONS,
    legend: bool = False,
) -> Figure:
    axis = {"gridcolor": colours.GRID, "zeroline": False}
    layout = {
        "margin": {"l": 56, "r": 10, "t": 26 if legend else 4, "b": 36},
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "showlegend": legend,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": {**axis, "title": {"text": x_title, "standoff": 4}, **x_axis},
        "yaxis": {**axis, "title": {"text": y_title}, **y_axis},
    }
    return {"data": traces, "layout": layout}


def line(name: str, x: Sequence[float | str], y: Sequence[float | None], colour: str) -> Figure:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": escape(name, quote=False),  # Plotly reads a little HTML
        "x": list(x),
        "y": list(y),
        "line": {"color": colour, "width": 2},
    }


def upright_line(x: float) -> Figure:
    style = {"color": colours.NEUTRAL, "width": 1, "dash": "dash"}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": style}
