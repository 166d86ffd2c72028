"""How far a run has come, and how it ended."""

from dataclasses import dataclass
from enum import StrEnum

from torch import Tensor

from mlp.network.optimisers import OPTIMISERS
from mlp.training.evaluation import Score
from mlp.training.plan import Plan
from mlp.training.settings import Settings


class Ending(StrEnum):
    EPOCHS = "epochs"
    TARGET = "target"
    PATIENCE = "patience"
    STOPPED = "stopped"
    DIVERGED = "diverged"


@dataclass(frozen=True)
class Progress:
    step: int = 0
    seconds: float = 0.0
    best_step: int = 0  # the epoch end with the lowest validation error, under early stopping
    best_error: float = 1.0
    patience: int = 0  # the step at which early stopping gives up
    ending: Ending | None = None
    validation: Score | None = None  # of the final weights, unless they diverged
    test: Score | None = None
    temperature: float | None = None  # which calibrates the final weights' probabilities


@dataclass(frozen=True)
class Checkpoint:
    """With the plan, all that resuming needs."""

    progress: Progress
    vectors: Tensor  # rows: the parameters, the optimiser's memory, then any best parameters


def explain_ending(plan: Plan, progress: Progress) -> str:
    settings = plan.settings
    kept = ""
    if 0 < progress.best_step < progress.step:
        kept = f" Kept the best weights, from epoch {progress.best_step // plan.steps_per_epoch}."
    match progress.ending:
        case Ending.DIVERGED:
            return _explain_divergence(plan, progress.step)
        case Ending.TARGET:
            return f"Reached the target of {100 * settings.target_accuracy:g}% validation accuracy."
        case Ending.PATIENCE:
            return "Stopped early, as validation accuracy was no longer improving." + kept
        case Ending.STOPPED:
            return f"Stopped after step {progress.step:,}." + kept
        case _:
            return f"Finished {settings.epochs:,} epoch{'s' * (settings.epochs > 1)}." + kept


def suitable_rate(settings: Settings) -> float:
    rate = OPTIMISERS[settings.optimiser].suitable_rate
    if settings.has_points:
        rate *= 10 if settings.optimiser == "adam" else 0.5
    elif not settings.has_pictures:
        rate *= 1 if settings.optimiser == "adam" else 0.25
    else:
        rate *= min(1, settings.input_divisor / 255)  # larger inputs make larger gradients
    # Small batches give noisy gradients, which need smaller steps.
    rate *= min(1, settings.batch_size / 48) ** (0.5 if settings.optimiser == "adam" else 1.3)
    return float(f"{rate:.1g}")


def lower_rate(settings: Settings, lr: float) -> float:
    """One to try when `lr` was too high."""
    return max(min(float(f"{lr / 10:.1g}"), suitable_rate(settings)), 1e-6)


def _explain_divergence(plan: Plan, step: int) -> str:
    lr = plan.last_change(step).lr
    return (
        f"Training diverged by step {step:,}: its steps were so large that the weights blew up. "
        f"Try a learning rate of {lower_rate(plan.settings, lr):g} instead of {lr:g}."
    )
