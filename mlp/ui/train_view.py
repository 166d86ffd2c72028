"""The frames of the Train page."""

import time
from typing import Any

from mlp.figures.curves import accuracy_figure, loss_figure
from mlp.figures.diagram import network_diagram
from mlp.figures.pictures import MOST_TILES, weight_tiles
from mlp.runs.lab import Lab
from mlp.runs.ready_made import ready_made
from mlp.runs.run import Status
from mlp.training.model import Model
from mlp.ui import wording
from mlp.ui.run_frames import Differences, previous_curves, run_state, run_status

SECONDS_BETWEEN_DIAGRAMS = 0.25


class TrainView:
    def __init__(self, lab: Lab, owner: str) -> None:
        self._lab, self._owner = lab, owner
        self._differences = Differences(charts=("loss", "accuracy"))
        self._diagram_due = 0.0

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        runs = self._lab.runs(self._owner, "train")
        run = runs[-1] if runs else None
        state, model = run_state(run), run.model() if run else ready_made()
        frame: dict[str, Any] = {"state": state, "status": run_status(run, model)}
        if run is None:
            frame["status"] |= {
                "name": wording.ready_made_name(ready_made().settings),
                "message": "Press Train to watch a network of your own learn from nothing.",
            }
        if model:
            current, previous = (model.plan, model.history), previous_curves(runs)
            frame |= {
                "series": run.id if run else "",
                "loss": loss_figure(current, previous),
                "accuracy": accuracy_figure(current, previous),
                "has_previous": previous is not None,
                "tiles": weight_tiles(model.network.weights[0]),
                "tiles_note": _tiles_note(model),
            }
            moving = run is not None and run.status is Status.TRAINING
            if not moving or time.perf_counter() >= self._diagram_due:
                frame["diagram"] = network_diagram(model)
                self._diagram_due = time.perf_counter() + SECONDS_BETWEEN_DIAGRAMS
        return self._differences.news(frame)


def _tiles_note(model: Model) -> str:
    neurons = model.network.widths[1]
    if not model.settings.hidden:
        return "one for each digit"
    return f"all {neurons}" if neurons <= MOST_TILES else f"{MOST_TILES} of {neurons:,}"
