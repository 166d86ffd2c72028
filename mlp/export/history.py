"""A run's curves as a spreadsheet."""

import math

from mlp.spreadsheets import csv_bytes
from mlp.training.evaluation import Score
from mlp.training.model import Model
from mlp.training.plan import Plan

HEADER = (
    *("step", "epoch", "seconds", "learning_rate"),
    *("training_loss", "training_accuracy"),
    *("validation_loss", "validation_accuracy"),
    *("whole_validation_loss", "whole_validation_accuracy"),
)
NOT_MEASURED = ""


def history_csv(model: Model) -> bytes:
    """A row for each step at which anything was measured."""
    points = {point.step: point for point in model.history.points}
    epoch_ends = {end.step: end.validation for end in model.history.epochs}
    rows = []
    for step in sorted(points.keys() | epoch_ends.keys()):
        point = points.get(step)  # the two are thinned separately
        rows.append(
            [
                step,
                round(step / model.plan.steps_per_epoch, 5),
                round(point.seconds, 3) if point else NOT_MEASURED,
                _rate_before(model.plan, step),
                *_cells(point.train if point else None),
                *_cells(point.validation if point else None),
                *_cells(epoch_ends.get(step)),
            ]
        )
    return csv_bytes(HEADER, rows)


def _rate_before(plan: Plan, step: int) -> object:
    """That of the step which has just ended. A branch does not know its parent's."""
    return _rounded(plan.rate(step - 1)) if step > plan.first_step else NOT_MEASURED


def _cells(score: Score | None) -> list[object]:
    return [_rounded(value) for value in score] if score else [NOT_MEASURED] * 2


def _rounded(value: float) -> object:
    return float(f"{value:.6g}") if math.isfinite(value) else "NaN"
