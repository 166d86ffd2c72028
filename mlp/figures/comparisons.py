"""Charts of several runs: overlaid, in bands over their seeds, and across a sweep."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from PIL import ImageColor

from mlp.figures import colours
from mlp.figures.charts import LOG_AXIS, Figure, chart, line
from mlp.figures.curves import ACCURACY_AXIS, LOSS_FLOOR, Curves, stretched
from mlp.training.evaluation import Score
from mlp.training.history import History, Point
from mlp.training.plan import Plan

ACROSS: dict[str, Callable[[Plan, Point], float]] = {
    "Epochs": lambda plan, point: point.step / plan.steps_per_epoch,
    "Steps": lambda plan, point: point.step,
    "Seconds": lambda plan, point: point.seconds,
}
MEASURES = ("accuracy", "loss")
FEWEST_EPOCH_SCORES = 5  # with fewer, a band is drawn from the scores of a sample instead
BAND_POINTS = 80


def overlay_figure(
    runs: Sequence[tuple[str, Curves]], measure: str, across: str = "Epochs"
) -> Figure:
    traces = []
    for number, (name, (plan, history)) in enumerate(runs):
        points = [point for point in history.points if math.isfinite(point.validation.loss)]
        x = [round(ACROSS[across](plan, point), 4) for point in points]
        scores = [point.validation for point in points]
        traces.append(_curve(name, x, scores, measure, colours.series(number)))
    y_axis = ACCURACY_AXIS if measure == "accuracy" else LOG_AXIS
    return chart(traces, across, "", y_axis={**y_axis, "title": {"text": f"Validation {measure}"}})


def bands_figure(groups: Sequence[tuple[str, Sequence[Curves]]]) -> Figure:
    """For each group of seeds, a line for their mean and a band from the worst to the best."""
    traces = []
    for number, (name, seeds) in enumerate(groups):
        if curves := [_accuracy_by_epoch(*each) for each in seeds]:
            last = min(epochs[-1] for epochs, _ in curves)
            grid = np.linspace(curves[0][0][0], last, BAND_POINTS).round(4)
            accuracies = np.array([np.interp(grid, *curve) for curve in curves])
            x, colour = grid.tolist(), colours.series(number)
            edge = [*accuracies.max(axis=0), *accuracies.min(axis=0)[::-1]]
            red, green, blue = ImageColor.getrgb(colour)[:3]
            band = line("", x + x[::-1], [round(float(y), 5) for y in edge], "rgba(0, 0, 0, 0)")
            fill = {"fill": "toself", "fillcolor": f"rgba({red}, {green}, {blue}, 0.25)"}
            traces.append(band | fill | {"hoverinfo": "skip"})
            traces.append(line(name, x, accuracies.mean(axis=0).round(5).tolist(), colour))
    y_axis: Figure = {"tickformat": ".1~%"}
    if traces:  # the first climb would leave no room to see the bands
        settled = [
            float(y)
            for band in traces[::2]
            for y in band["y"][BAND_POINTS // 3 : -BAND_POINTS // 3]
        ]
        margin = 0.1 * (max(settled) - min(settled)) + 0.001
        y_axis["range"] = [min(settled) - 5 * margin, max(settled) + margin]
    return chart(traces, "Epochs", "Validation accuracy", y_axis=y_axis)


def sweep_figure(
    axes: Mapping[str, Sequence[str]],
    accuracies: Mapping[tuple[str, ...], float | None],
    notes: Mapping[tuple[str, ...], str],
) -> Figure:
    """A line for one setting, or a heat map for two. `notes` are written on it."""
    (x_title, across), *second = axes.items()

    def categories(values: Sequence[str]) -> Figure:
        return {"type": "category", "range": [-0.5, len(values) - 0.5], "automargin": True}

    if not second:
        trace = line("", across, [accuracies.get((x,)) for x in across], colours.VALIDATION)
        trace |= {"mode": "lines+markers+text", "marker": {"size": 10}, "hoverinfo": "skip"}
        trace |= {"text": [notes.get((x,), "") for x in across], "textposition": "top center"}
        x_axis = categories(across) | {"categoryarray": list(across)}
        trace["cliponaxis"] = False
        known = [a for a in accuracies.values() if a is not None] or [0, 1]
        room = 0.1 * (max(known) - min(known)) + 0.001
        y_axis = {"tickformat": ".1~%", "range": [min(known) - room, max(known) + room]}
        figure = chart([trace], x_title, "Validation accuracy", x_axis, y_axis)
        figure["layout"]["margin"]["t"] = 20
        figure["layout"]["annotations"] = [
            {"text": notes[x,], "x": place, "y": 0, "yref": "paper", "showarrow": False}
            for place, x in enumerate(across)
            if (x,) in notes and accuracies[x,] is None
        ]
        return figure

    ((y_title, down),) = second
    scores = [[accuracies.get((x, y)) for x in across] for y in down]
    heat = {
        "type": "heatmap",
        "x": list(across),
        "y": list(down),
        "z": [[None if a is None else stretched(a) for a in row] for row in scores],
        "colorscale": [[0, "rgba(0, 160, 119, 0.06)"], [1, "rgba(0, 160, 119, 0.75)"]],
        "showscale": False,
        "hoverinfo": "skip",
        "xgap": 3,
        "ygap": 3,
    }
    no_grid = {"showgrid": False}
    figure = chart(
        [heat], x_title, y_title, categories(across) | no_grid, categories(down) | no_grid
    )
    figure["layout"]["annotations"] = [
        {"text": note, "x": across.index(x), "y": down.index(y), "showarrow": False}
        for (x, y), note in notes.items()
    ]
    return figure


def _curve(name: str, x: list[float], scores: list[Score], measure: str, colour: str) -> Figure:
    if measure == "accuracy":
        y, text = [stretched(s.accuracy) for s in scores], [f"{s.accuracy:.1%}" for s in scores]
    else:
        y, text = [max(s.loss, LOSS_FLOOR) for s in scores], [f"{s.loss:.3g}" for s in scores]
    trace = line(name, x, [round(height, 5) for height in y], colour)
    return trace | {"text": text, "hoverinfo": "text+name"}


def _accuracy_by_epoch(plan: Plan, history: History) -> tuple[list[float], list[float]]:
    scored = history.epochs if len(history.epochs) >= FEWEST_EPOCH_SCORES else history.points
    epochs = [each.step / plan.steps_per_epoch for each in scored]
    return epochs, [each.validation.accuracy for each in scored]
