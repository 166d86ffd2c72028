"""The networks that an owner can draw for."""

from mlp.data.dataset import Kind
from mlp.runs.lab import Lab
from mlp.runs.ready_made import ready_made
from mlp.runs.run import Run
from mlp.training.model import Model
from mlp.ui import wording

READY_MADE = "ready-made"


def reader_names(lab: Lab, owner: str) -> dict[str, str]:
    """By id. The first is the default."""
    trained, copies, uploads = (
        {run.id: wording.run_name(run) for run in _usable_runs(lab, owner, page)}
        for page in ("train", "draw", "upload")
    )
    return trained | {READY_MADE: wording.ready_made_name(ready_made().settings)} | copies | uploads


def find_reader(lab: Lab, owner: str, wanted: object) -> tuple[Model, Run | None]:
    """The wanted network, or the default one if it has since diverged or gone."""
    if wanted != READY_MADE:
        chosen = [run for run in _usable_runs(lab, owner, None) if run.id == wanted]
        for run in chosen + _usable_runs(lab, owner, "train"):
            if (model := run.model()) and model.network.parameters.sum().isfinite():
                return model, run
    return ready_made(), None


def name_of(model: Model, run: Run | None) -> str:
    return wording.run_name(run) if run else wording.ready_made_name(model.settings)


def describe_reader(model: Model, run: Run | None, sees_test: bool) -> str:
    name = name_of(model, run)
    if run and run.is_active:
        return f"{name}, {run.status} at {wording.position(run)}"
    if model.test_accuracy is None or not sees_test:
        return name
    tested = "MNIST's test digits" if model.settings.has_digits else "its test examples"
    return f"{name}, which reads {model.test_accuracy:.1%} of {tested}"


def _usable_runs(lab: Lab, owner: str, page: str | None) -> list[Run]:
    """Newest first."""
    runs = [run for run in lab.runs(owner, page) if run.plan.settings.kind is Kind.DRAWINGS]
    return [run for run in runs[::-1] if not (run.has_diverged or run.failure)]
