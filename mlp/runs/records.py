"""Reads a run's plan, progress and curves back from JSON, which may have come from anyone."""

from typing import Any

from mlp.training.evaluation import Score
from mlp.training.hardware import Hardware
from mlp.training.history import MOST_POINTS, EpochEnd, History, Point
from mlp.training.kinds import Number
from mlp.training.plan import Plan, RateChange, WeightEdit
from mlp.training.progress import Ending, Progress
from mlp.training.settings import SETTINGS, Settings

TEMPERATURE = Number(0.01, 100)
SHARE = Number(0, 1)
AMOUNT = Number(0, 1e12)


def plan_from(stored: dict[str, Any]) -> Plan:
    hardware = {n: SETTINGS[n].read(n, value) for n, value in stored["hardware"].items()}
    return Plan(
        Settings(**stored["settings"]),
        Hardware(**hardware),
        tuple(
            RateChange(_count(at), SETTINGS["lr"].read("lr", lr)) for at, lr in stored["changes"]
        ),
        _count(stored["own_examples"]),
        tuple(WeightEdit(_count(at), _count(i), float(value)) for at, i, value in stored["edits"]),
        bool(stored["has_head_start"]),
        _count(stored["first_step"]),
        int(stored["optimiser_start"]),
    )


def progress_from(stored: dict[str, Any]) -> Progress:
    return Progress(
        step=_count(stored["step"]),
        seconds=AMOUNT.read(stored["seconds"]),
        best_step=_count(stored["best_step"]),
        best_error=SHARE.read(stored["best_error"]),
        patience=_count(stored["patience"]),
        ending=Ending(stored["ending"]) if stored["ending"] else None,
        validation=_score(stored["validation"]) if stored["validation"] else None,
        test=_score(stored["test"]) if stored["test"] else None,
        temperature=stored["temperature"] and TEMPERATURE.read(stored["temperature"]),
    )


def history_from(stored: dict[str, Any]) -> History:
    points, epochs = stored["points"], stored["epochs"]
    if not points or max(len(points), len(epochs)) > MOST_POINTS:
        raise ValueError
    return History(
        tuple(Point(_count(at), _score(a), _score(b), AMOUNT.read(s)) for at, a, b, s in points),
        tuple(EpochEnd(_count(at), _score(whole)) for at, whole in epochs),
    )


def _count(stored: float) -> int:
    return int(AMOUNT.read(stored))


def _score(stored: list[float]) -> Score:
    loss, accuracy = stored
    return Score(float(loss), SHARE.read(accuracy))
