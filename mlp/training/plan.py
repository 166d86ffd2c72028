"""A run, described in full: its settings, its hardware, and the changes made along the way."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from mlp.training.hardware import Hardware
from mlp.training.settings import Settings

WARMUP_SHARE = 0.1


class RateChange(NamedTuple):
    step: int
    lr: float


@dataclass(frozen=True)
class Plan:
    settings: Settings
    hardware: Hardware
    changes: tuple[RateChange, ...] = ()
    own_examples: int = 0  # in each epoch, when it is fine-tuning on the user's own

    @classmethod
    def start(cls, settings: Settings, own_examples: int = 0) -> "Plan":
        steps = settings.epochs * (settings.train_size + own_examples) // settings.batch_size
        return cls(settings, Hardware.choose(settings, steps), own_examples=own_examples)

    @cached_property
    def examples_per_epoch(self) -> int:
        return self.settings.train_size + self.settings.styled_examples + self.own_examples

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
