"""A whole run in the calling process, for the command line and for Python."""

from collections.abc import Callable
from dataclasses import replace

from mlp.errors import LabError
from mlp.training.history import History
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.progress import Ending, Progress, explain_ending
from mlp.training.trainer import Trainer

SECONDS_BETWEEN_REPORTS = 0.2


def fit(
    plan: Plan,
    report: Callable[[Progress, History], None] | None = None,
) -> Model:
    with plan.hardware.in_use():
        trainer = Trainer(plan)
        history = trainer.measure()
        while not trainer.progress.ending:
            history += trainer.advance(plan.total_steps, SECONDS_BETWEEN_REPORTS)
            if report:
                report(trainer.progress, history)
    if trainer.progress.ending is Ending.DIVERGED:
        raise LabError(explain_ending(plan, trainer.progress))
    return _model_of(trainer, history)


def untrained(plan: Plan) -> Model:
    """The network that a run of this plan starts from."""
    trainer = Trainer(replace(plan, hardware=replace(plan.hardware, device="cpu")))
    return _model_of(trainer, trainer.measure())


def _model_of(trainer: Trainer, history: History) -> Model:
    # Copies made outside training are ordinary tensors, which the caller is free to change.
    network = trainer.network.holding(trainer.network.parameters.to("cpu", copy=True))
    scaling = replace(trainer.scaling, centre=trainer.scaling.centre.to("cpu", copy=True))
    plan, data = trainer.plan, trainer.plan.settings.dataset()
    return Model(network, scaling, data.classes, plan, trainer.progress, history, data.columns)
