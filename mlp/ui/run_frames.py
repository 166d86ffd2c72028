"""What the pages that watch a run have in common: its status, and sending only what is new."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from mlp.errors import LabError
from mlp.figures.charts import Figure
from mlp.figures.curves import Curves
from mlp.runs.run import Run, Status
from mlp.training.diagnosis import Finding, diagnose
from mlp.training.model import Model
from mlp.training.presets import MNISTS, link_to
from mlp.training.progress import explain_ending
from mlp.training.settings import Settings
from mlp.ui import wording

SERIES = ("x", "y", "text")
MISSING = "–"


class Differences:
    """Remembers what one browser has been sent."""

    def __init__(self, charts: Sequence[str] = ()) -> None:
        self._charts = charts
        self._sent: dict[str, Any] = {}

    def news(self, frame: dict[str, Any]) -> dict[str, Any]:
        news = {name: part for name, part in frame.items() if part != self._sent.get(name)}
        for chart in news.keys() & self._charts:
            news[chart] = _chart_update(self._sent.get(chart), news[chart])
        self._sent |= frame
        return news


class StateView:
    """Shows nothing itself. It only tells its page when the page's widgets are out of date."""

    def __init__(self, state: Callable[[], str]) -> None:
        self._state = state
        self._differences = Differences()

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._differences.news({"state": self._state()})


class Throttle:
    """For a part of the frame that is costly to make or to send."""

    def __init__(self) -> None:
        self._run: Run | None = None
        self._due = 0.0

    def is_due(self, run: Run | None, seconds: float) -> bool:
        """Always for a new run, and for one that is standing still."""
        is_moving = run is not None and run is self._run and run.status is Status.TRAINING
        if is_moving and time.monotonic() < self._due:
            return False
        self._run, self._due = run, time.monotonic() + seconds
        return True


def run_state(run: Run | None) -> str:
    """When this changes, so must the page's buttons."""
    return f"{run.id} {run.status}" if run else "no run"


def previous_curves(latest: Run, runs: Sequence[Run]) -> Curves | None:
    """Those of the last run that got anywhere, on the same data. For a branch, its parent's."""
    earlier = [run for run in runs if run.id == latest.label.parent] or [
        run
        for run in runs
        if run.label.page == latest.label.page and run is not latest and not run.has_diverged
    ]
    for run in reversed(earlier):
        if run.step and run.plan.settings.data == latest.plan.settings.data:
            return run.plan, run.history
    return None


def run_findings(run: Run) -> list[dict[str, Any]]:
    if run.progress is None or not (run.statistics and run.history.points):
        return []
    layers = run.statistics[max(run.statistics)]
    findings = diagnose(run.plan, run.progress, run.history, layers)
    return [_offer(finding, replace(run.plan.settings, lr=run.lr)) for finding in findings]


def _offer(finding: Finding, settings: Settings) -> dict[str, Any]:
    better = replace(settings, **finding.remedy)
    return {
        "name": finding.name + ".",
        "evidence": finding.evidence,
        "remedy": "Try " + wording.changes(better, finding.remedy),
        "link": link_to(better),
    }


def _chart_update(old: Figure | None, new: Figure) -> dict[str, Any]:
    """Just the new points, if nothing else differs."""
    if old is None or old["layout"] != new["layout"]:
        return {"figure": new}
    added = []
    for before, after in zip(old["data"], new["data"], strict=True):
        count = len(before["x"])
        if before != after | {series: after[series][:count] for series in SERIES}:
            return {"figure": new}
        added.append({series: after[series][count:] for series in SERIES})
    return {"append": added}


def run_status(run: Run | None, model: Model | None, sees_test: bool) -> dict[str, Any]:
    loss = accuracy = speed = MISSING
    test = MISSING if sees_test else "sealed"
    if model and model.history.points:
        validation = model.progress.validation or model.history.points[-1].validation
        loss = f"{validation.loss:.3g}" if math.isfinite(validation.loss) else MISSING
        accuracy = f"{validation.accuracy:.{2 if model.progress.validation else 1}%}"
        if model.progress.test and sees_test:
            test = f"{model.progress.test.accuracy:.2%}"
        if run and run.status is Status.TRAINING and run.examples_a_second:
            speed = f"{run.examples_a_second:,.0f}"
        elif model.progress.ending and model.progress.seconds and model.progress.step:
            speed = f"{model.plan.examples_seen(model.progress.step) / model.progress.seconds:,.0f}"
    status = {"loss": loss, "accuracy": accuracy, "test": test, "speed": speed}
    if run is None:
        return status | {"progress": 0, "findings": []}
    return status | {
        "name": wording.run_name(run) + (f" on the {run.device_name}" if run.device_name else ""),
        "message": _message(run),
        "trouble": run.has_diverged or run.status is Status.FAILED,
        "progress": run.step / run.plan.total_steps,
        "step": run.step,
        "is_blank": model is None,
        "unsaved": wording.unsaved_note(run),
        "guess": _guessing_accuracy(run.plan.settings),
        "findings": run_findings(run),
    }


def _guessing_accuracy(settings: Settings) -> str:
    """Only for data whose classes may be lopsided."""
    if settings.data in MNISTS or settings.has_points:
        return ""
    try:
        dataset = settings.dataset()
    except LabError:
        return ""
    return f"{dataset.guessing_accuracy(dataset.validation):.1%}"


def _message(run: Run) -> str:
    if run.status is Status.FAILED:
        return f"This run had to stop. {run.failure}"
    if run.is_held and run.status is Status.TRAINING:
        return "Waiting: your teacher has paused the class."
    if run.progress is None:
        return "Starting…" if run.busy else "Waiting for its turn…"
    if run.progress.ending:
        return explain_ending(run.plan, run.progress)
    turns = ", waiting for turns with other runs" * (run.is_waiting and run.needs_slice)
    return f"{run.status.capitalize()}: {wording.position(run)}{turns}"
