"""One run, as the server knows it: what has been done, and what its owner wants next."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum

from mlp.data.dataset import Split
from mlp.network.activations import ACTIVATIONS
from mlp.network.layers import Network, count_parameters
from mlp.runs.folder import RunFolder
from mlp.runs.pace import PACES
from mlp.runs.slices import Slice, SliceResult
from mlp.training.history import History
from mlp.training.model import Model
from mlp.training.plan import Plan, WeightEdit
from mlp.training.progress import Ending, Progress
from mlp.training.scaling import Scaling
from mlp.training.settings import SETTINGS
from mlp.training.snapshots import LayerStatistics, Snapshot

FRAME_SECONDS = 0.08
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


@dataclass(eq=False)
class Run:
    """Its commands may be called from any thread. `changed` is the scheduler's lock."""

    id: str
    number: int
    owner: str
    plan: Plan
    folder: RunFolder
    pace: str
    goal: int  # the step to train to; pausing is lowering it
    changed: threading.Condition
    announce: Callable[[], None]
    page: str  # where it was started
    title: str = ""  # a lesson's name for it
    origin: Origin | None = None

    progress: Progress | None = None
    history: History = field(default_factory=History)
    statistics: dict[int, tuple[LayerStatistics, ...]] = field(default_factory=dict)
    device_name: str = ""
    failure: str = ""
    busy: bool = False  # a slice is with a worker
    due: float = 0.0  # when the next slice may start
    losses_in_a_row: int = 0

    _slot: int = 0
    _stopping: bool = False
    _next_rate: float | None = None
    _next_edits: list[tuple[int, float]] = field(default_factory=list)
    _overhead_seconds: float = 0.0
    _model: Model | None = None
    _recent_steps: deque[tuple[float, int]] = field(default_factory=lambda: deque(maxlen=8))

    @property
    def step(self) -> int:
        return self.progress.step if self.progress else 0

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
        return self.status is Status.TRAINING or (self.is_active and bool(self._next_edits))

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
        with self._command():
            self.goal = self.plan.total_steps

    def one_step(self) -> None:
        with self._command():
            self.goal = self._next_halt() + 1

    def one_epoch(self) -> None:
        """Train to the end of the epoch, then pause."""
        with self._command():
            epoch = self.plan.steps_per_epoch
            self.goal = (self._next_halt() // epoch + 1) * epoch

    def stop(self) -> None:
        with self._command():
            self._stopping = True

    def set_pace(self, pace: str) -> None:
        with self._command():
            self.pace = pace

    def change_rate(self, lr: float) -> None:
        with self._command():
            self._next_rate = SETTINGS["lr"].read("lr", lr)

    def edit_parameter(self, index: int, value: float) -> None:
        with self._command():
            self._next_edits.append((index, value))

    def model(self) -> Model | None:
        """The network as of the last finished slice."""
        with self.changed:  # no slice can start to overwrite the slot meanwhile
            if self._model is None and self.progress is not None:
                settings = self.plan.settings
                parameters = self.folder.read_slot(self._slot, count_parameters(settings.widths))
                network = Network(settings.widths, ACTIVATIONS[settings.activation], parameters)
                scaling = Scaling(settings.input_divisor, self.folder.read_centre())
                self._model = Model(
                    network,
                    scaling,
                    settings.dataset().classes,
                    self.plan,
                    self.progress,
                    self.history,
                )
            return self._model

    def snapshot(self, step: int) -> Snapshot:
        """`step` is one of the keys of `statistics`."""
        return Snapshot(step, self.folder.read_snapshot(step), self.statistics[step])

    def forget_model(self) -> None:
        """Free the weights' memory. They are read again if they are asked for."""
        self._model = None

    def begin_slice(self, seconds: float) -> Slice:
        if self._next_rate is not None:
            self.plan, self._next_rate = self.plan.with_rate(self.step, self._next_rate), None
        edits = (WeightEdit(self.step, *edit) for edit in self._next_edits)
        self.plan, self._next_edits = replace(self.plan, edits=(*self.plan.edits, *edits)), []
        until, now = self.step if self._stopping else self.goal, time.perf_counter()
        speed = PACES[self.pace].steps_a_second(self.step)
        self.due = now
        if speed < math.inf:
            until = min(until, self.step + max(1, round(speed * FRAME_SECONDS)))
            self.due += (until - self.step) / speed
        self.busy = True
        seconds = max(seconds, self._overhead_seconds / MOST_OVERHEAD_SHARE)
        work = Slice(self.folder, self.plan, self.progress, self._slot, until, seconds)
        return replace(work, stop=self._stopping)

    def end_slice(self, result: SliceResult) -> None:
        self.progress, self._slot, self._model = result.progress, 1 - self._slot, None
        self.history += result.history
        self.statistics = self.statistics | result.statistics
        self.device_name, self._overhead_seconds = result.device_name, result.overhead_seconds
        self._recent_steps.append((time.perf_counter(), self.step))
        self.losses_in_a_row = 0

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
