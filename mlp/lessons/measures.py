"""What a lesson can measure about a finished run, and claims about those measures."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from mlp.errors import LabError
from mlp.training import probing
from mlp.training.evaluation import Score
from mlp.training.fit import untrained
from mlp.training.model import Model
from mlp.training.snapshots import statistics_of

SHIFT = 3


def _validation(model: Model) -> Score:
    return model.progress.validation or model.history.points[-1].validation


def _shifted_accuracy(model: Model) -> float:
    examples = probing.affordable(model, model.settings.dataset().validation)
    moved = probing.disturb(model.settings, examples.inputs, shift=SHIFT, turn=0, noise=0)
    return probing.accuracy_of(probing.run_through(model, moved), examples.labels)


class Measure(NamedTuple):
    label: str
    style: str
    of: Callable[[Model], float]

    def show(self, value: float) -> str:
        if not abs(value) < 1e12:
            return "blown up"
        if self.style == "in full":  # 0.0000067 looks as small as it is, and 6.7e-06 does not
            return np.format_float_positional(value, 2, fractional=False, trim="-")
        return format(value, self.style)


MEASURES = {
    "accuracy": Measure("Validation accuracy", ".1%", lambda m: _validation(m).accuracy),
    "loss": Measure("Validation loss", ".3g", lambda m: _validation(m).loss),
    "train_accuracy": Measure(
        "Training accuracy", ".1%", lambda m: m.history.points[-1].train.accuracy
    ),
    "train_loss": Measure("Training loss", ".3g", lambda m: m.history.points[-1].train.loss),
    "first_loss": Measure(
        "Loss at the start", ".3g", lambda m: m.history.points[0].validation.loss
    ),
    "shifted_accuracy": Measure(f"Shifted by {SHIFT} pixels", ".1%", _shifted_accuracy),
    "steps": Measure("Steps", ",.0f", lambda m: m.progress.step),
    "parameters": Measure("Parameters", ",.0f", lambda m: m.network.parameters.numel()),
    "first_gradient": Measure(
        "First layer's gradient at the start",
        "in full",
        lambda m: statistics_of(untrained(m.plan))[0].gradients,
    ),
    "stuck_share": Measure(
        "Dead or saturated", ".0%", lambda m: max(s.stuck_share for s in statistics_of(m))
    ),
    "tiny_weights": Measure(
        "Weights near zero",
        ".0%",
        lambda m: (m.network.all_weights.abs() < 1e-3).float().mean().item(),
    ),
}

# Results are keyed by (run, measure).
Results = Mapping[tuple[str, str], float]

NUMBER = r"\d*\.?\d+"
TERM = re.compile(
    rf"\s*(?:(?:({NUMBER})\s*\*\s*)?(\w+)\.([a-z_]+)\s*(?:([+-]\s*{NUMBER}))?|({NUMBER}))\s*"
)
PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)\.([A-Za-z_]\w*)\}")


class Term(NamedTuple):
    factor: float
    measured: tuple[str, str] | None
    offset: float

    def value(self, results: Results) -> float:
        return self.offset + (self.factor * results[self.measured] if self.measured else 0)


class Claim(NamedTuple):
    """Such as `wide.accuracy > narrow.accuracy + 0.02`. It is parsed, never run as code."""

    text: str
    left: Term
    compare: Callable[[float, float], bool]
    right: Term

    @classmethod
    def parse(cls, text: str) -> "Claim":
        sides = [TERM.fullmatch(side) for side in re.split("[<>]", text)]
        if len(sides) != 2 or not all(sides):
            raise LabError(f"the claim {text!r} should look like a.accuracy > b.accuracy + 0.02.")
        left, right = (_term(*side.groups()) for side in sides if side)
        return cls(text, left, operator.lt if "<" in text else operator.gt, right)

    def holds(self, results: Results) -> bool:
        return self.compare(self.left.value(results), self.right.value(results))


def _term(factor: str, run: str, measure: str, offset: str, constant: str) -> Term:
    if constant:
        return Term(0, None, float(constant))
    return Term(float(factor or 1), (run, measure), float((offset or "0").replace(" ", "")))


def with_results(text: str, results: Results) -> str:
    """Fill in each {run.measure}."""
    return PLACEHOLDER.sub(lambda m: MEASURES[m[2]].show(results[m[1], m[2]]), text)
