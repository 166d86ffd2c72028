"""The frames of the Train page. Each holds only what has changed since the one before."""

import math
import time
from typing import Any

from mlp.figures.curves import Figure, accuracy_figure, loss_figure
from mlp.figures.diagram import network_diagram
from mlp.figures.pictures import MOST_TILES, weight_tiles
from mlp.runs.lab import Lab
from mlp.runs.ready_made import ready_made
from mlp.runs.run import Run, Status
from mlp.training.model import Model
from mlp.training.progress import explain_ending
from mlp.ui import wording

SECONDS_BETWEEN_DIAGRAMS = 0.25
SERIES = ("x", "y", "text")
MISSING = "–"


def run_state(run: Run | None) -> str:
    """When this changes, so must the page's buttons."""
    return f"{run.id} {run.status}" if run else "no run"


class TrainView:
    def __init__(self, lab: Lab, owner: str) -> None:
        self._lab, self._owner = lab, owner
        self._sent: dict[str, Any] = {}
        self._diagram_due = 0.0

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        runs = self._lab.runs(self._owner, "train")
        run = runs[-1] if runs else None
        state, model = run_state(run), run.model() if run else ready_made()
        frame: dict[str, Any] = {"state": state, "status": _status(run, model)}
        if model:
            earlier = [(r.plan, r.history) for r in runs[:-1] if r.step and not r.has_diverged]
            curves = (model.plan, model.history), earlier[-1] if earlier else None
            frame |= {
                "series": run.id if run else "",
                "loss": loss_figure(*curves),
                "accuracy": accuracy_figure(*curves),
                "has_previous": bool(earlier),
                "tiles": weight_tiles(model.network.weights[0]),
                "tiles_note": _tiles_note(model),
            }
            moving = run is not None and run.status is Status.TRAINING
            if not moving or time.perf_counter() >= self._diagram_due:
                frame["diagram"] = network_diagram(model)
                self._diagram_due = time.perf_counter() + SECONDS_BETWEEN_DIAGRAMS

        news = {name: part for name, part in frame.items() if part != self._sent.get(name)}
        for chart in news.keys() & {"loss", "accuracy"}:
            news[chart] = _chart_update(self._sent.get(chart), news[chart])
        self._sent |= frame
        return news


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


def _status(run: Run | None, model: Model | None) -> dict[str, Any]:
    loss = accuracy = test = speed = MISSING
    if model and model.history.points:
        validation = model.progress.validation or model.history.points[-1].validation
        loss = f"{validation.loss:.3g}" if math.isfinite(validation.loss) else MISSING
        accuracy = f"{validation.accuracy:.{2 if model.progress.validation else 1}%}"
        if model.progress.test:
            test = f"{model.progress.test.accuracy:.2%}"
        if run and run.status is Status.TRAINING and run.examples_a_second:
            speed = f"{run.examples_a_second:,.0f}"
        elif model.progress.ending and model.progress.step:
            speed = f"{model.plan.examples_seen(model.progress.step) / model.progress.seconds:,.0f}"
    status = {"loss": loss, "accuracy": accuracy, "test": test, "speed": speed}
    if run is None:
        return status | {
            "name": wording.ready_made_name(ready_made().settings),
            "message": "Press Train to watch a network of your own learn from nothing.",
            "progress": 0,
        }
    return status | {
        "name": wording.run_name(run) + (f" on the {run.device_name}" if run.device_name else ""),
        "message": _message(run),
        "trouble": run.has_diverged or run.status is Status.FAILED,
        "progress": run.step / run.plan.total_steps,
        "step": run.step,
    }


def _message(run: Run) -> str:
    if run.status is Status.FAILED:
        return f"This run had to stop: {run.failure}."
    if run.progress is None:
        return "Starting…"
    if run.progress.ending:
        return explain_ending(run.plan, run.progress)
    return f"{run.status.capitalize()}: {wording.position(run)}"


def _tiles_note(model: Model) -> str:
    neurons = model.network.widths[1]
    if not model.settings.hidden:
        return "one for each digit"
    return f"all {neurons}" if neurons <= MOST_TILES else f"{MOST_TILES} of {neurons:,}"
