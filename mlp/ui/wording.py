"""How networks and runs are named to the user."""

import math

from mlp.network.activations import ACTIVATIONS
from mlp.runs.run import Run
from mlp.training.settings import Settings


def shape(settings: Settings) -> str:
    if not settings.hidden:
        return "no hidden layer"
    return f"{'-'.join(map(str, settings.hidden))} {ACTIVATIONS[settings.activation].label}"


def run_name(run: Run) -> str:
    return f"{'Fine-tuned copy' if run.origin else 'Run'} {run.number} ({shape(run.plan.settings)})"


def ready_made_name(settings: Settings) -> str:
    return f"Ready-made network ({shape(settings)})"


def position(run: Run) -> str:
    epoch = max(1, math.ceil(run.step / run.plan.steps_per_epoch))
    return f"epoch {epoch:,} of {run.plan.settings.epochs:,}, step {run.step:,}"
