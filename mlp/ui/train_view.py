"""The frames of the Train page."""

from typing import Any

from mlp.figures.charts import upright_line
from mlp.figures.curves import accuracy_figure, lines_use_samples, loss_figure
from mlp.figures.diagram import network_diagram
from mlp.figures.layers import first_layer_picture
from mlp.figures.pictures import MOST_TILES
from mlp.figures.table_weights import MOST_INPUTS, MOST_NEURONS
from mlp.runs.lab import Lab
from mlp.runs.ready_made import ready_made
from mlp.runs.run import Run
from mlp.training.model import Model
from mlp.ui import wording
from mlp.ui.live_requests import whole_number
from mlp.ui.run_frames import Differences, Throttle, previous_curves, run_state, run_status

SECONDS_BETWEEN_DIAGRAMS = 0.25


class TrainView:
    def __init__(self, lab: Lab, owner: str) -> None:
        self._lab, self._owner = lab, owner
        self._differences = Differences(charts=("loss", "accuracy"))
        self._tiles, self._diagram = Throttle(), Throttle()

    def shown_run(self) -> Run | None:
        return self._lab.latest(self._owner)

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        run, allowance = self.shown_run(), self._lab.allowance(self._owner)
        state = run_state(run)
        run = self._lab.find(self._owner, request.get("run")) or run  # one being rewound
        model = run.model() if run else ready_made()
        status = run_status(run, model, allowance.sees_test)
        frame: dict[str, Any] = {"state": state, "status": status}
        if run is None:
            frame["status"] |= {
                "name": wording.ready_made_name(ready_made().settings),
                "message": "Press Train to watch a network of your own learn from nothing.",
            }
        if model:
            current = model.plan, model.history
            previous = previous_curves(run, self._lab.runs(self._owner)) if run else None
            frame |= {
                "series": run.id if run else "",
                "loss": loss_figure(current, previous),
                "accuracy": accuracy_figure(current, previous),
                "has_previous": previous is not None,
                "notes": _notes(model),
            }
            if (step := whole_number(request.get("step"), 2**53)) is not None:
                for chart in (frame["loss"], frame["accuracy"]):
                    chart["layout"]["shapes"].append(
                        upright_line(step / model.plan.steps_per_epoch)
                    )
            rest = allowance.seconds_between_pictures
            if self._tiles.is_due(run, rest):
                frame["tiles"] = first_layer_picture(model)
            if self._diagram.is_due(run, max(SECONDS_BETWEEN_DIAGRAMS, 2 * rest)):
                frame["diagram"] = network_diagram(model)
        return self._differences.news(frame)


def _notes(model: Model) -> dict[str, str]:
    inputs, neurons, *_ = model.network.widths
    most, weights = MOST_TILES, "One tile a neuron. Watch noise turn into the patterns that"
    if model.columns:
        most, weights = MOST_NEURONS, "One column a neuron. Watch it find the inputs that"
    tiles = f"all {neurons}" if neurons <= most else f"{most} of {neurons:,}"
    if not model.settings.hidden:
        tiles = f"one for each {'digit' if model.settings.has_digits else 'class'}"
    if model.columns and inputs > MOST_INPUTS:
        tiles += f"; {MOST_INPUTS} of {inputs:,} inputs"
    accuracy = "A gap between the lines is overfitting."
    if lines_use_samples(model.plan):
        accuracy = "Lines follow 1,000 examples each. Dots score the whole validation set."
    return {"tiles": tiles, "weights": weights, "accuracy": accuracy}
