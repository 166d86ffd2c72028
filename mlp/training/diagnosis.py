"""What is going wrong with a run, judged from its own curves and layer statistics."""

import math
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple

from mlp.network.activations import ACTIVATIONS
from mlp.training.history import History
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.progress import Ending, Progress, lower_rate, suitable_rate
from mlp.training.snapshots import LayerStatistics, statistics_of

SETTLING_STEPS = 100  # before this, a curve says little
WINDOW = 5  # points; one bad batch is no trend


class Finding(NamedTuple):
    name: str
    evidence: str
    remedy: Mapping[str, Any]  # settings to try


def diagnose(
    plan: Plan, progress: Progress, history: History, layers: Sequence[LayerStatistics]
) -> list[Finding]:
    """`layers` are the latest statistics. A cause that explains the rest is given alone."""
    lr = plan.last_change(progress.step).lr
    if progress.ending is Ending.DIVERGED:
        slower = {"lr": lower_rate(plan.settings, lr)}
        return [Finding("Rate too high", f"The weights blew up at a rate of {lr:g}.", slower)]
    if progress.step and (identical := _identical_neurons(layers[:-1])):
        return [identical]
    if progress.step < SETTLING_STEPS or not math.isfinite(history.points[-1].train.loss):
        return []
    stalled = _vanishing_gradients(plan, history, layers) or _rate_too_low(plan, progress, history)
    findings = [
        _rate_too_high(plan, lr, history, layers[:-1]),
        _dead_neurons(plan, history, layers[:-1]),
        stalled or _saturation(plan, history, layers[:-1]),
        _overfitting(plan, history),
    ]
    return [finding for finding in findings if finding]


def diagnose_model(model: Model) -> list[Finding]:
    return diagnose(model.plan, model.progress, model.history, statistics_of(model))


def _identical_neurons(hidden: Sequence[LayerStatistics]) -> Finding | None:
    for number, layer in enumerate(hidden, start=1):
        if layer.are_identical:
            evidence = f"All neurons of layer {number} have the same weights, so they act as one."
            return Finding("Identical neurons", evidence, {"init": "glorot"})
    return None


def _rate_too_high(
    plan: Plan, lr: float, history: History, hidden: Sequence[LayerStatistics]
) -> Finding | None:
    losses = [point.train.loss for point in history.points]
    recent, earlier = median(losses[-WINDOW:]), losses[:-WINDOW]
    best = min([losses[0], *(median(earlier[i : i + 3]) for i in range(len(earlier) - 2))])
    saturates = not ACTIVATIONS[plan.settings.activation].can_die
    stuck = max((layer.stuck_share for layer in hidden), default=0) * saturates
    is_poor = history.points[-1].train.accuracy < 0.93
    if recent > 1.6 * best + 0.2:
        evidence = f"The training loss has climbed from {best:.2g} to {recent:.2g}."
    elif stuck > 0.7 and is_poor and lr > 2 * suitable_rate(plan.settings):
        evidence = f"Large steps have pushed {stuck:.0%} of a layer's neurons into saturation."
    else:
        return None
    return Finding("Rate too high", evidence, {"lr": lower_rate(plan.settings, lr)})


def _rate_too_low(plan: Plan, progress: Progress, history: History) -> Finding | None:
    first, last = history.points[0].train, history.points[-1].train
    share_done = progress.step / plan.total_steps
    has_barely_begun = progress.step >= 300 and share_done > 0.1 and last.loss > 0.6 * first.loss
    is_far_behind = share_done > 0.5 and last.accuracy < 0.85
    suitable = suitable_rate(plan.settings)
    if plan.last_change(progress.step).lr > suitable / 20 or not (
        has_barely_begun or is_far_behind
    ):
        return None
    evidence = (
        f"After {progress.step:,} small steps the loss has only gone "
        f"from {first.loss:.2f} to {last.loss:.2f}."
    )
    return Finding("Rate too low", evidence, {"lr": suitable})


def _vanishing_gradients(
    plan: Plan, history: History, layers: Sequence[LayerStatistics]
) -> Finding | None:
    first, last = layers[0].gradients, layers[-1].gradients
    has_stalled = history.points[-1].train.loss > 0.8 * math.log(plan.settings.widths[-1])
    has_faded = first < last / 100 or (len(layers) > 3 and max(first, last) < 1e-5)
    if not (has_stalled and has_faded and len(layers) > 2) or first == 0:
        return None
    evidence = f"The first layer's gradients are only about {first:.0e}, so it hardly learns."
    remedy = {"activation": "relu", "init": "he", "init_scale": 1}
    return Finding(
        "Vanishing gradients", evidence, remedy | {"lr": suitable_rate(plan.settings) / 4}
    )


def _dead_neurons(
    plan: Plan, history: History, hidden: Sequence[LayerStatistics]
) -> Finding | None:
    share, number = max(
        ((layer.stuck_share, n) for n, layer in enumerate(hidden, 1)), default=(0, 0)
    )
    # A wide network can lose many neurons and not miss them.
    is_hurting = history.points[-1].train.accuracy < 0.97 or share > 0.8
    if plan.settings.activation != "relu" or share < 0.5 or not is_hurting:
        return None
    evidence = f"{share:.0%} of layer {number}'s neurons never fire, and so cannot learn."
    remedy = {"activation": "leaky-relu", "lr": lower_rate(plan.settings, 3 * plan.settings.lr)}
    return Finding("Dead ReLUs", evidence, remedy)


def _saturation(plan: Plan, history: History, hidden: Sequence[LayerStatistics]) -> Finding | None:
    settings, share = plan.settings, max((layer.stuck_share for layer in hidden), default=0)
    is_hurting = share > 0.7 and history.points[-1].train.accuracy < 0.93
    if ACTIVATIONS[settings.activation].can_die or settings.init_scale <= 2 or not is_hurting:
        return None
    evidence = f"Large starting weights leave {share:.0%} of a layer's neurons on the flat ends."
    return Finding("Saturated neurons", evidence, {"init_scale": 1})


def _overfitting(plan: Plan, history: History) -> Finding | None:
    settings, recent = plan.settings, history.points[-WINDOW:]
    train, validation = history.points[-1].train, history.points[-1].validation
    gap = min(point.train.accuracy - point.validation.accuracy for point in recent)
    lowest = min(point.validation.loss for point in history.points)
    has_turned = min(p.validation.loss for p in recent) > 1.3 * lowest > 5 * train.loss
    if not (
        (gap > 0.06 and train.accuracy > 0.9)
        or (has_turned and gap > (0.015 if settings.has_pictures else 0.04))
    ):
        return None
    evidence = (
        f"It gets {train.accuracy:.0%} of its training examples right, "
        f"but only {validation.accuracy:.0%} of new ones."
    )
    if settings.can_distort and not settings.augmentation:
        return Finding("Overfitting", evidence, {"augmentation": 1})
    if settings.train_size < (available := settings.profile.training_examples):
        return Finding("Overfitting", evidence, {"train_size": available})
    stronger = min(max(10 * settings.l2, 0.0001 if settings.has_pictures else 0.001), 1)
    return Finding("Overfitting", evidence, {"l2": stronger})
