"""How networks and runs are named to the user."""

import math
from collections.abc import Iterable

from mlp.network.activations import ACTIVATIONS
from mlp.runs.run import Run
from mlp.training.model import Model
from mlp.training.settings import SETTINGS, Settings


def shape(settings: Settings) -> str:
    if not settings.hidden:
        return "no hidden layer"
    return f"{'-'.join(map(str, settings.hidden))} {ACTIVATIONS[settings.activation].label}"


def run_name(run: Run) -> str:
    kinds = {"train": "Run", "draw": "Fine-tuned copy", "playground": "Playground run"}
    name = f"Lesson: {run.title}" if run.title else f"{kinds[run.page]} {run.number}"
    return f"{name} ({shape(run.plan.settings)})"


def changes(settings: Settings, names: Iterable[str]) -> str:
    """Such as "Learning rate: 0.02, Activation: ReLU"."""

    def value(name: str) -> str:
        labels = getattr(SETTINGS[name].kind, "labels", {})
        return str(labels.get(settings.text(name), settings.text(name)))

    return ", ".join(f"{SETTINGS[name].label}: {value(name)}" for name in names)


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
