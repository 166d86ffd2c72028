"""The loss and accuracy charts."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from mlp.figures import colours
from mlp.figures.charts import LOG_AXIS, Figure, chart, line, upright_line
from mlp.training.evaluation import Score
from mlp.training.history import History
from mlp.training.plan import Plan
from mlp.training.trainer import CURVE_SAMPLE

Curves = tuple[Plan, History]

ACCURACY_TICKS = (0, 0.8, 0.95, 0.99, 1)
LOSS_FLOOR = 1e-4  # a logarithmic axis has no place for zero


def stretched(accuracy: float) -> float:
    """On an even scale 97% and 99% would look alike, though one makes three times the errors."""
    return -math.log10(1.01 - accuracy)


ACCURACY_AXIS = {
    "title": {"text": "Accuracy"},
    "range": [stretched(0) - 0.05, stretched(1) + 0.08],
    "tickvals": [stretched(tick) for tick in ACCURACY_TICKS],
    "ticktext": [f"{tick:.0%}" for tick in ACCURACY_TICKS],
}


def loss_figure(current: Curves, previous: Curves | None) -> Figure:
    losses = [1.0] + [
        max(score.loss, LOSS_FLOOR)
        for _, history in filter(None, (current, previous))
        for point in history.points
        for score in (point.train, point.validation)
        if math.isfinite(score.loss)
    ]
    decades = math.log10(max(losses) / min(losses))
    axis = {
        **LOG_AXIS,
        "title": {"text": "Loss (log)"},
        "dtick": "D2" if decades < 2.5 else math.ceil(decades / 6),  # D2 is 1, 2, 5, 10 ...
    }
    figure = _figure(
        current,
        previous,
        axis,
        height=lambda score: max(score.loss, LOSS_FLOOR),
        reading=lambda score: f"{score.loss:.3g}",
    )
    # Unseen, to hold the axis open: the first steps' tiny changes would otherwise fill the chart.
    spacer = line("", [0, 0], [0.45, 1], "rgba(0, 0, 0, 0)") | {"text": [], "hoverinfo": "skip"}
    figure["data"].append(spacer)
    return figure


def accuracy_figure(current: Curves, previous: Curves | None) -> Figure:
    return _figure(
        current,
        previous,
        ACCURACY_AXIS,
        height=lambda score: stretched(score.accuracy),
        reading=lambda score: f"{score.accuracy:.2%}",
    )


def lines_use_samples(plan: Plan) -> bool:
    return plan.settings.profile.training_examples > CURVE_SAMPLE


def _figure(
    current: Curves,
    previous: Curves | None,
    y_axis: dict[str, Any],
    height: Callable[[Score], float],
    reading: Callable[[Score], str],
) -> Figure:
    def trace(name: str, plan: Plan, scores: Sequence[tuple[int, Score]], **style: Any) -> Figure:
        finite = [(step, score) for step, score in scores if math.isfinite(score.loss)]
        return {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "x": [round(step / plan.steps_per_epoch, 5) for step, _ in finite],
            "y": [round(height(score), 5) for _, score in finite],
            "text": [reading(score) for _, score in finite],
            "hovertemplate": f"{name}: %{{text}}<br>epoch %{{x:.3~f}}<extra></extra>",
            **style,
        }

    plan, history = current
    earlier_plan, earlier = previous or (plan, History())
    traces = [
        trace(
            "Previous run",
            earlier_plan,
            [(point.step, point.validation) for point in earlier.points],
            line={"color": colours.PREVIOUS, "width": 1.5},
        ),
        trace(
            "Training",
            plan,
            [(point.step, point.train) for point in history.points],
            line={"color": colours.TRAINING, "width": 2},
        ),
        trace(
            "Validation",
            plan,
            [(point.step, point.validation) for point in history.points],
            line={"color": colours.VALIDATION, "width": 2},
        ),
        trace(
            "Whole validation set",
            plan,
            history.epochs if lines_use_samples(plan) else (),
            mode="markers",
            marker={"color": colours.VALIDATION, "size": 6 if plan.settings.epochs < 50 else 3},
        ),
    ]
    figure = chart(traces, "Epoch", "", {"rangemode": "nonnegative"}, y_axis)
    marks = [(change.step, f"rate {change.lr:g}") for change in plan.changes]
    marks += [(step, "edit") for step in sorted({edit.step for edit in plan.edits})]
    marks += [(plan.first_step, "branch")] * bool(plan.first_step)
    beside = {"y": 1, "yref": "paper", "xanchor": "right", "yanchor": "top", "textangle": -90}
    figure["layout"] |= {
        "shapes": [upright_line(step / plan.steps_per_epoch) for step, _ in marks],
        "annotations": [
            {"text": text, "x": step / plan.steps_per_epoch, "showarrow": False, **beside}
            for step, text in marks
        ],
    }
    return figure
