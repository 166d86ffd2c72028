"""The frames of the Playground page."""

from functools import lru_cache
from typing import Any

from mlp.data.dataset import Dataset
from mlp.errors import LabError
from mlp.figures.curves import accuracy_figure, loss_figure
from mlp.figures.lit_network import Neuron
from mlp.figures.neuron_maps import MOST_SHOWN, input_names, neuron_maps
from mlp.figures.plane import neuron_map, plane, regions_picture, trace_over_plane
from mlp.network.propagation import Trace
from mlp.runs.lab import Lab
from mlp.runs.run import Run, Status
from mlp.training.fit import untrained
from mlp.training.kinds import Number, Setting
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.presets import settings_of_link
from mlp.training.settings import Settings
from mlp.ui import wording
from mlp.ui.controls import has_settings
from mlp.ui.live_requests import tapped_neuron, whole_number
from mlp.ui.run_frames import Differences, Throttle, previous_curves, run_state, run_status

WEIGHT = Setting("A weight", Number(-1000, 1000), "")


class PlaygroundView:
    def __init__(self, lab: Lab, owner: str) -> None:
        self._lab, self._owner = lab, owner
        self._differences = Differences(charts=("loss", "accuracy"))
        self._pictures = Throttle()

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        settings = _settings(request.get("link"))
        run = self._lab.latest(self._owner, "playground")
        frame: dict[str, Any] = {"state": run_state(run)}
        if run and request.get("link") and not _is_shown(run, settings):
            run = None
        if run is None:
            self._lab.allowance(self._owner).check_limits(settings)
        model, problem = (run.model(), "") if run else _preview(settings)
        frame["status"] = run_status(run, model, self._lab.allowance(self._owner).sees_test)
        if run is None:
            message = problem or "Press Train to watch the regions find the points."
            frame["status"] |= {
                "name": f"Untrained ({wording.shape(settings)})",
                "message": message,
            }

        shown = run.plan.settings if run else settings
        frame |= {"points": _points_drawing(shown.dataset()), "is_own": shown.data == "own"}
        if model is None:
            return self._differences.news(
                frame | ({} if run else {"regions": "", "diagram": "", "neuron": False})
            )
        neuron = tapped_neuron(model, request.get("neuron"))
        if run and neuron and (edit := request.pop("edit", None)):
            _edit(run, model, neuron, edit)
        previous = previous_curves(run, self._lab.runs(self._owner)) if run else None
        curves = (model.plan, model.history), previous
        frame |= {
            "series": run.id if run else "",
            "loss": loss_figure(*curves),
            "accuracy": accuracy_figure(*curves),
            "has_previous": curves[1] is not None,
        }
        if self._pictures.is_due(run, self._lab.allowance(self._owner).seconds_between_pictures):
            trace = trace_over_plane(model)
            frame |= {
                "regions": regions_picture(trace),
                "diagram": neuron_maps(model, neuron),
                "neuron": _weights_panel(model, trace, neuron, run) if neuron else False,
            }
        return self._differences.news(frame)


def _is_shown(run: Run, settings: Settings) -> bool:
    """Otherwise the page shows what Train would start from, or the points just chosen."""
    own = run.plan.settings
    has_same_points = (own.data, own.points) == (settings.data, settings.points)
    return has_same_points and (run.is_active or has_settings(run, settings))


@lru_cache(maxsize=16)
def _points_drawing(dataset: Dataset) -> str:
    return plane("", dataset)


def _settings(link: object) -> Settings:
    settings = settings_of_link((link if isinstance(link, dict) else {}) | {"preset": "playground"})
    if not settings.has_points:
        raise LabError("Playground shows points, not pictures.")
    return settings


@lru_cache(maxsize=1)
def _preview(settings: Settings) -> tuple[Model | None, str]:
    try:
        return untrained(Plan.start(settings)), ""
    except LabError as error:
        return None, str(error)


def _incoming(model: Model, neuron: Neuron) -> list[tuple[str, int]]:
    """The name of each of a neuron's first weights and of its bias, and its place in the vector."""
    layer, number = neuron
    network = model.network
    names = (
        input_names(model) if layer == 0 else range(1, min(network.widths[layer], MOST_SHOWN) + 1)
    )
    weights = [
        (f"from {name}", network.weights[layer][row, number]) for row, name in enumerate(names)
    ]
    entries = [*weights, ("bias", network.biases[layer][number])]
    start = network.parameters.storage_offset()
    return [(name, int(entry.storage_offset() - start)) for name, entry in entries]


def _weights_panel(model: Model, trace: Trace, neuron: Neuron, run: Run | None) -> dict[str, Any]:
    can_edit = run is not None and run.status is Status.PAUSED
    hint = "Change a weight, and watch." if can_edit else "Press Pause to edit these."
    if run is None or not run.is_active:
        hint = "Weights can be edited in a paused run: press Train, then Pause."
    return {
        "name": wording.neuron_name(model, *neuron),
        "hint": hint,
        "map": neuron_map(trace, *neuron),
        "can_edit": can_edit,
        "weights": [
            {"name": name, "value": round(float(model.network.parameters[index].nan_to_num()), 3)}
            for name, index in _incoming(model, neuron)
        ],
    }


def _edit(run: Run, model: Model, neuron: Neuron, edit: Any) -> None:
    incoming = _incoming(model, neuron)
    match edit:
        case [row, value] if whole_number(row, len(incoming)) is not None:
            if run.status is not Status.PAUSED:
                raise LabError("Pause the run to edit a weight.")
            name, index = incoming[row]
            run.edit_parameter(index, WEIGHT.read(name, value))
