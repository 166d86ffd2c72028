"""Runs that start from another's weights: to go on training, or to branch at a checkpoint."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from mlp.data.dataset import Split
from mlp.errors import LabError
from mlp.training.history import History
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.settings import SETTINGS, Settings

# The weights mean nothing with other layers or other inputs.
INHERITED = ("data", "hidden", "points", "extra_inputs", "input_divisor", "centre")


@dataclass(frozen=True, eq=False)
class HeadStart:
    vectors: Tensor  # rows: the parameters, then any of the optimiser's memory
    centre: Tensor
    examples: Split | None = None  # the user's own, to mix in
    seconds: float = 0.0  # that the earlier run had taken to get here

    def as_tensors(self) -> dict[str, Tensor]:
        tensors = {"vectors": self.vectors, "centre": self.centre}
        tensors["seconds"] = torch.tensor([self.seconds], dtype=torch.float64)
        if self.examples:
            tensors |= {"inputs": self.examples.inputs, "labels": self.examples.labels}
        return {name: tensor.contiguous() for name, tensor in tensors.items()}

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> "HeadStart":
        examples = Split(tensors["inputs"], tensors["labels"]) if "inputs" in tensors else None
        return cls(tensors["vectors"], tensors["centre"], examples, float(tensors["seconds"]))


def plan_going_on(model: Model, settings: Settings) -> tuple[Plan, HeadStart]:
    """A whole new run, whose first weights are the model's."""
    _check_inherited(model.settings, settings)
    plan = replace(Plan.start(settings), has_head_start=True)
    return plan, HeadStart(model.network.parameters[None], model.scaling.centre)


def plan_branch(
    parent: Model, step: int, vectors: Tensor, settings: Settings
) -> tuple[Plan, HeadStart, History]:
    """Takes over at the parent's checkpoint. With nothing changed, it ends in the same weights."""
    _check_inherited(parent.settings, settings)
    plan = Plan.start(settings)
    if settings == replace(parent.settings, lr=parent.plan.last_change(parent.progress.step).lr):
        steered = parent.plan  # nothing is changed, so it is steered as its parent was
        plan = replace(Plan.start(steered.settings), changes=steered.changes, edits=steered.edits)

    def same_epoch(parent_step: int) -> int:
        return round(parent_step * plan.steps_per_epoch / parent.plan.steps_per_epoch)

    first = same_epoch(step)
    if first >= plan.total_steps:
        raise LabError(
            f"That checkpoint is at epoch {step / parent.plan.steps_per_epoch:.3g}. "
            "Choose more epochs than that, or an earlier checkpoint."
        )
    keeps_memory = settings.optimiser == parent.settings.optimiser
    memory_age = step - parent.plan.optimiser_start if keeps_memory else 0
    plan = replace(plan, has_head_start=True, first_step=first, optimiser_start=first - memory_age)

    points, epochs = parent.history.points, parent.history.epochs
    shared = History() + History(
        tuple(p._replace(step=same_epoch(p.step)) for p in points if p.step <= step),
        tuple(e._replace(step=same_epoch(e.step)) for e in epochs if e.step <= step),
    )
    vectors = vectors if keeps_memory else vectors[:1]
    return plan, HeadStart(vectors, parent.scaling.centre, None, shared.points[-1].seconds), shared


def _check_inherited(old: Settings, new: Settings) -> None:
    for name in INHERITED:
        if getattr(old, name) != getattr(new, name):
            raise LabError(
                f"{SETTINGS[name].label} cannot change when a run starts from another's weights. "
                "Set it back, or start from nothing."
            )
