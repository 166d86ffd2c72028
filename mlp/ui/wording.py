"""How networks, runs and data are named to the user."""

import math
from collections.abc import Iterable

from mlp.network.activations import ACTIVATIONS
from mlp.runs.run import Run
from mlp.runs.sweeps import RUN, Sweep, place_name
from mlp.training.interventions import interventions
from mlp.training.model import Model
from mlp.training.progress import Ending
from mlp.training.settings import SETTINGS, Settings, data_name

KINDS = {"train": "Run", "draw": "Fine-tuned copy", "playground": "Playground run"}


def shape(settings: Settings) -> str:
    if not settings.hidden:
        return "no hidden layer"
    return f"{'-'.join(map(str, settings.hidden))} {ACTIVATIONS[settings.activation].label}"


def short_name(run: Run) -> str:
    label = run.label
    if label.name:
        return label.name
    if label.is_in_sweep:
        return f"Sweep: {place_name(label.trial)}, seed {run.plan.settings.seed}"
    if label.trial:
        return f"Lesson: {place_name(label.trial)}"
    return f"{KINDS.get(label.page, 'Uploaded model')} {label.number}"


def run_name(run: Run) -> str:
    settings = run.plan.settings
    is_usual = settings.has_digits or settings.has_points
    data = "" if is_usual else f", {data_name(settings.data, run.owner)}"
    return f"{short_name(run)} ({shape(settings)}{data})"


def sweep_name(sweep: Sweep) -> str:
    if RUN in sweep.axes:
        return f"Is it luck? {' against '.join(sweep.axes[RUN])}"
    first = sweep.runs[0]
    varied = " and ".join(SETTINGS[name].label.lower() for name in sweep.axes)
    return f"Sweep of {varied} on {data_name(first.plan.settings.data, first.owner)}"


def outcome(run: Run) -> str:
    if run.accuracy is not None and not run.failure:
        return f"{run.accuracy:.2%}"
    return "diverged" if run.has_diverged else str(run.status)


def detours(run: Run) -> str:
    """What happened to it that its settings don't tell."""
    found = interventions(run.plan)
    if run.progress and run.progress.ending is Ending.STOPPED:
        found.append(f"stopped in {position(run)}")
    return ", ".join(found)


def unsaved_note(run: Run) -> str:
    """Empty unless it should have been saved, and could not be."""
    note = "Not saved, so it will be lost when the app closes."
    return run.unsaved and f"{note} {run.unsaved} Make room on the Runs page."


def value(settings: Settings, name: str, owner: str) -> str:
    if name == "data":
        return data_name(settings.data, owner)
    return (
        f"{len(settings.points)} points"
        if name == "points"
        else SETTINGS[name].shown(settings.text(name))
    )


def changes(settings: Settings, names: Iterable[str]) -> str:
    """Such as "Learning rate: 0.02, Activation: ReLU"."""
    return place_name({name: settings.text(name) for name in names})


def ready_made_name(settings: Settings) -> str:
    return f"Ready-made network ({shape(settings)})"


def position(run: Run) -> str:
    epoch = max(1, math.ceil(run.step / run.plan.steps_per_epoch))
    return f"epoch {epoch:,} of {run.plan.settings.epochs:,}, step {run.step:,}"


def layer_name(model: Model, layer: int) -> str:
    return f"Layer {layer + 1}" if layer < len(model.settings.hidden) else "Output layer"


def neuron_name(model: Model, layer: int, number: int) -> str:
    if layer == len(model.settings.hidden):
        return f"Output for {model.classes[number]}"
    return f"Layer {layer + 1}, neuron {number + 1}"
