"""One run, as the server knows it: what has been done, and what its owner wants next."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from torch import Tensor

from mlp.data.dataset import Split
from mlp.errors import LabError
from mlp.runs.allowance import Allowance
from mlp.runs.holdings import Holdings
from mlp.runs.label import Label, tidy_name
from mlp.runs.pace import PACES
from mlp.runs.slices import Slice, SliceResult
from mlp.runs.store import Statistics
from mlp.training.history import History
from mlp.training.model import Model
from mlp.training.plan import Plan, WeightEdit
from mlp.training.progress import Ending, Progress
from mlp.training.settings import SETTINGS
from mlp.training.snapshots import is_checkpoint, statistics_of

FRAME_SECONDS = 0.08
MOST_CATCHING_UP_SECONDS = 1
MOST_OVERHEAD_SHARE = 0.2  # of a slice; a large network takes long to measure and save


class Status(StrEnum):
    TRAINING = "training"
    PAUSED = "paused"
    ENDED = "ended"
    FAILED = "failed"


@dataclass(frozen=True)
class Origin:
    """The network that a fine-tuning run is a copy of, and how it did beforehand."""

    name: str
    examples: Split
    own_accuracy: float
    validation_accuracy: float


class Shared(NamedTuple):
    """By all of a lab's runs."""

    changed: threading.Condition  # the lock
    announce: Callable[["Run"], None]
    allowance: Callable[[str], Allowance]
    models: MutableMapping["Run", Model]  # the last few that were asked for


@dataclass(eq=False)
class Run:
    """Its commands may be called from any thread."""

    label: Label
    plan: Plan
    files: Holdings
    shared: Shared
    is_kept: bool  # whether it should be saved
    origin: Origin | None = None

    goal: int = field(init=False)  # the step to train to; pausing is lowering it
    progress: Progress | None = None
    statistics: Statistics = field(default_factory=dict)
    unsaved: str = ""  # why it could not be saved
    is_superseded: bool = False  # by a later run on its page
    is_gone: bool = False
    device_name: str = ""
    failure: str = ""
    busy: bool = False  # a slice is with a worker
    due: float = 0.0  # when the next slice may start
    is_waiting: bool = False  # there are more runs than workers
    losses_in_a_row: int = 0

    _stopping: bool = False
    _next_rate: float | None = None
    _next_edits: list[tuple[int, float]] = field(default_factory=list)
    _overhead_seconds: float = 0.0
    _recent_steps: deque[tuple[float, int]] = field(default_factory=lambda: deque(maxlen=8))

    def __post_init__(self) -> None:
        self.goal = 0 if self.label.is_paused else self.plan.total_steps

    @cached_property
    def history(self) -> History:
        """Until it is first set, that of the saved run, if there is one."""
        try:
            return self.files.saved.read_history() if self.files.saved_progress else History()
        except LabError as error:
            self.failure = str(error)
            return History()

    @property
    def id(self) -> str:
        return self.label.id

    @property
    def owner(self) -> str:
        return self.label.owner

    @property
    def changed(self) -> threading.Condition:
        return self.shared.changed

    @property
    def allowance(self) -> Allowance:
        return self.shared.allowance(self.owner)

    @property
    def is_held(self) -> bool:
        return self.allowance.is_held and not self._stopping

    @property
    def step(self) -> int:
        return self.progress.step if self.progress else self.plan.first_step

    @property
    def accuracy(self) -> float | None:
        """Of the final weights, on validation data."""
        score = self.progress and self.progress.validation
        return score.accuracy if score else None

    @property
    def status(self) -> Status:
        if self.failure:
            return Status.FAILED
        if self.progress and self.progress.ending:
            return Status.ENDED
        wanted = self.goal > self.step or self._stopping or self.progress is None
        return Status.TRAINING if wanted else Status.PAUSED

    @property
    def needs_slice(self) -> bool:
        wanted = self.status is Status.TRAINING or (self.is_active and bool(self._next_edits))
        return wanted and not self.is_gone

    @property
    def is_saved(self) -> bool:
        return self.status is Status.ENDED and self.progress == self.files.saved_progress

    @property
    def is_active(self) -> bool:
        return self.status in (Status.TRAINING, Status.PAUSED)

    @property
    def has_diverged(self) -> bool:
        return self.progress is not None and self.progress.ending is Ending.DIVERGED

    @property
    def lr(self) -> float:
        return self._next_rate or self.plan.last_change(self.step).lr

    @property
    def examples_a_second(self) -> float:
        """By the clock on the wall, over the last few slices."""
        with self.changed:
            if len(self._recent_steps) < 2:
                return 0.0
            (then, first), (now, last) = self._recent_steps[0], self._recent_steps[-1]
        return (self.plan.examples_seen(last) - self.plan.examples_seen(first)) / (now - then)

    def pause(self) -> None:
        with self._command():
            self.goal = self.step

    def resume(self) -> None:
        self._check_locks(self.lr)
        with self._command():
            self.goal = self.plan.total_steps

    def one_step(self) -> None:
        self._check_locks(self.lr)
        with self._command():
            self.goal = self._next_halt() + 1

    def one_epoch(self) -> None:
        """Train to the end of the epoch, then pause."""
        self._check_locks(self.lr)
        with self._command():
            epoch = self.plan.steps_per_epoch
            self.goal = (self._next_halt() // epoch + 1) * epoch

    def stop(self) -> None:
        with self._command():
            self._stopping = True

    def set_pace(self, pace: str) -> None:
        with self._command():
            self.label = replace(self.label, pace=pace)

    def rename(self, name: str) -> None:
        with self._command():
            self.label = replace(self.label, name=tidy_name(name))

    def keep(self) -> None:
        with self._command():
            self.is_kept = True

    def change_rate(self, lr: float) -> None:
        self._check_locks(lr)
        with self._command():
            self._next_rate = SETTINGS["lr"].read("lr", lr)

    def edit_parameter(self, index: int, value: float) -> None:
        with self._command():
            self._next_edits.append((index, value))

    def announce(self) -> None:
        """That it has changed. Call it holding the lock."""
        self.shared.announce(self)

    def visible_progress(self, progress: Progress) -> Progress:
        return progress if self.allowance.sees_test else replace(progress, test=None)

    def model(self) -> Model | None:
        """The network as of the last finished slice. If it can't be read, the run fails.

        Every page and download starts from this, so it is here that test accuracy is sealed.
        """
        with self.changed:  # no slice can start to overwrite the slot meanwhile
            if self not in self.shared.models and self.progress and not self.is_gone:
                try:
                    progress = self.visible_progress(self.progress)
                    model = self.files.read_model(self.plan, progress, self.history)
                    self.shared.models[self] = model
                except LabError as error:
                    self.failure = self.failure or str(error)
            return self.shared.models.get(self)

    def checkpoint_steps(self) -> list[int]:
        """Those that a branch can start from."""
        with self.changed:
            steps = {step for step in self.files.snapshots if is_checkpoint(self.plan, step)}
            if self.is_active and self.progress and self.step:
                steps.add(self.step)
            last = self.step if self.has_diverged else self.plan.total_steps
            return sorted(step for step in steps if step < last)

    def checkpoint(self, step: int) -> Tensor:
        with self.changed:
            if step not in self.checkpoint_steps():
                raise LabError("That run has moved on from this checkpoint. Choose another.")
            if step == self.step and self.is_active:
                return self.files.read_vectors(self.plan)
            return self.files.read_snapshot(self.plan, step)

    def take_over(self, model: Model) -> None:
        """Become a model that was trained elsewhere."""
        self.files.enter_scratch(model)
        self.files.write_model(model)
        self.progress = replace(model.progress, ending=model.progress.ending or Ending.STOPPED)
        self.history = model.history
        with suppress(LabError):  # its data need not be here
            self.statistics = {self.step: statistics_of(model)}

    def begin_slice(self, seconds: float) -> Slice:
        if self._next_rate is not None:
            self.plan, self._next_rate = self.plan.with_rate(self.step, self._next_rate), None
        edits = (WeightEdit(self.step, *edit) for edit in self._next_edits)
        self.plan, self._next_edits = replace(self.plan, edits=(*self.plan.edits, *edits)), []
        until, now = self.step if self._stopping else self.goal, time.perf_counter()
        speed = PACES[self.label.pace].steps_a_second(self.step)
        due, self.due = self.due, now
        if speed < math.inf:
            # In a crowd its turns are further apart, so it may take more steps in each.
            late = (
                min(now - due, MOST_CATCHING_UP_SECONDS) if self.progress and self.is_waiting else 0
            )
            until = min(until, self.step + max(1, round(speed * (FRAME_SECONDS + late))))
            self.due += max(0, (until - self.step) / speed - late)
        self.busy = True
        # In a crowd, frequent turns matter more than the time lost between them.
        seconds = max(
            seconds, self._overhead_seconds / (1 if self.is_waiting else MOST_OVERHEAD_SHARE)
        )
        folder, slot, detail = self.files.scratch, self.files.slot, self.label.detail
        return Slice(folder, self.plan, self.progress, slot, until, seconds, detail, self._stopping)

    def end_slice(self, result: SliceResult) -> None:
        self.progress, self.files.slot = result.progress, 1 - self.files.slot
        self.shared.models.pop(self, None)
        self.history += result.history
        self.statistics = {**self.statistics, **result.statistics}
        self.files.snapshots |= result.statistics.keys()
        self.device_name, self._overhead_seconds = result.device_name, result.overhead_seconds
        self._recent_steps.append((time.perf_counter(), self.step))
        self.losses_in_a_row = 0

    def _check_locks(self, lr: float) -> None:
        self.allowance.check_locks(replace(self.plan.settings, lr=lr))

    def _next_halt(self) -> int:
        """Quick clicks add up: each counts from where the one before will end."""
        return max(self.goal, self.step) if self.goal < self.plan.total_steps else self.step

    @contextmanager
    def _command(self) -> Iterator[None]:
        with self.changed:
            if self.status is Status.PAUSED:
                self._recent_steps.clear()
            yield
            self.due = min(self.due, time.perf_counter())
            self.announce()
