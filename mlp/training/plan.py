"""A run, described in full: its settings, its hardware, and the changes made along the way."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from mlp.data.dataset import Dataset
from mlp.errors import LabError
from mlp.training.hardware import Hardware
from mlp.training.settings import Settings

WARMUP_SHARE = 0.1


class RateChange(NamedTuple):
    step: int
    lr: float


class WeightEdit(NamedTuple):
    step: int
    place: int  # in the vector of parameters
    value: float


@dataclass(frozen=True)
class Plan:
    settings: Settings
    hardware: Hardware
    changes: tuple[RateChange, ...] = ()
    own_examples: int = 0  # in each epoch, when it is fine-tuning on the user's own
    edits: tuple[WeightEdit, ...] = ()
    has_head_start: bool = False  # its first weights are another run's
    first_step: int = 0  # of a branch
    optimiser_start: int = 0  # the step at which the optimiser's memory was empty

    @classmethod
    def start(cls, settings: Settings, own_examples: int = 0) -> "Plan":
        dataset = settings.dataset()  # so that missing data is reported now, not by a worker
        if settings.has_points:
            _check_enough_points(dataset)
        steps = settings.epochs * (settings.real_examples + own_examples) // settings.batch_size
        return cls(settings, Hardware.choose(settings, steps), own_examples=own_examples)

    @property
    def follows_settings(self) -> bool:
        """Whether its settings alone would repeat it."""
        return not (self.has_head_start or self.changes or self.edits)

    @cached_property
    def examples_per_epoch(self) -> int:
        return self.settings.real_examples + self.settings.styled_examples + self.own_examples

    @cached_property
    def steps_per_epoch(self) -> int:
        return math.ceil(self.examples_per_epoch / self.settings.batch_size)

    @cached_property
    def total_steps(self) -> int:
        return self.settings.epochs * self.steps_per_epoch

    def examples_seen(self, step: int) -> int:
        epochs, steps = divmod(step, self.steps_per_epoch)
        return epochs * self.examples_per_epoch + steps * self.settings.batch_size

    def with_rate(self, step: int, lr: float) -> "Plan":
        earlier = replace(self, changes=tuple(c for c in self.changes if c.step < step))
        if earlier.last_change(step).lr == lr:
            return earlier
        return replace(self, changes=(*earlier.changes, RateChange(step, lr)))

    def last_change(self, step: int) -> RateChange:
        for change in reversed(self.changes):
            if change.step <= step:
                return change
        return RateChange(0, self.settings.lr)

    def rate(self, step: int) -> float:
        """The learning rate of the step that follows `step` finished ones."""
        lr = self.last_change(step).lr
        if self.settings.schedule == "constant":
            return lr
        warmup = WARMUP_SHARE * self.total_steps
        rising = (step + 1) / warmup
        falling = (self.total_steps - step) / (self.total_steps - warmup)
        return lr * min(rising, falling, 1)


def _check_enough_points(dataset: Dataset) -> None:
    if len(dataset.train.labels.unique()) < 2:
        raise LabError("Place points of at least two colours first.")
    if not len(dataset.validation):
        raise LabError("Place a few more points, so that some are left over for validation.")
