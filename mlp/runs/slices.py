"""A slice: a short stretch of a run, from one checkpoint to the next. Workers run these."""

import threading
import time
from dataclasses import dataclass

from cachetools import LRUCache

from mlp.network.layers import count_parameters
from mlp.runs.folder import RunFolder, read_numbers, write_numbers
from mlp.runs.label import SNAPSHOTS, Detail
from mlp.training.history import History
from mlp.training.plan import Plan
from mlp.training.progress import Checkpoint, Progress
from mlp.training.snapshots import LayerStatistics, kept_vectors, layer_statistics, snapshot_steps
from mlp.training.trainer import Trainer


@dataclass(frozen=True)
class Slice:
    folder: RunFolder
    plan: Plan
    progress: Progress | None  # None before the first slice
    slot: int  # the one that holds the checkpoint
    until: int
    seconds: float
    detail: Detail
    stop: bool = False


@dataclass(frozen=True)
class SliceResult:
    progress: Progress
    history: History
    statistics: dict[int, tuple[LayerStatistics, ...]]  # of the snapshots taken, by step
    device_name: str
    overhead_seconds: float  # spent on measuring and saving


SWEEP_POINTS = 16

# A worker usually gets the same runs again, and then has nothing to set up.
KEPT_BYTES = 40 * 10**6
IDLE_SECONDS = 10
_recent = LRUCache[str, Trainer](KEPT_BYTES, lambda trainer: min(trainer.size, KEPT_BYTES))
_sharing = threading.Lock()


def run_slice(work: Slice) -> SliceResult:
    with work.plan.hardware.in_use():
        trainer = _resume(work)
        history, statistics = History(), {}

        def snapshot() -> None:
            step = trainer.progress.step
            kept = trainer.vectors[: kept_vectors(work.plan, step)]
            write_numbers(work.folder.snapshot(step), kept)
            statistics[step] = layer_statistics(trainer.network, trainer.scaling, trainer.examples)

        if work.progress is None:
            write_numbers(work.folder.centre, trainer.scaling.centre)
            history = trainer.measure()
            snapshot()

        trainer.advance(trainer.progress.step)  # makes any edits, even while paused
        deadline = time.perf_counter() + work.seconds
        snapshots = snapshot_steps(work.plan, SNAPSHOTS[work.detail])
        due = [step for step in _sweep_points(work) or snapshots if step > trainer.progress.step]
        while trainer.progress.step < work.until and not trainer.progress.ending:
            history += trainer.advance(min([work.until, *due]), deadline - time.perf_counter())
            if due and trainer.progress.step == due[0] and not trainer.progress.ending:
                history += trainer.measure()
                if due.pop(0) in snapshots:
                    snapshot()
            if time.perf_counter() >= deadline:
                break
        if work.stop and not trainer.progress.ending:
            trainer.stop()

        finishing = time.perf_counter()
        if work.detail is not Detail.SWEEP or trainer.progress.ending:
            history += trainer.measure()
        write_numbers(work.folder.slot(1 - work.slot), trainer.vectors)
        if trainer.progress.ending:
            snapshot()
        else:
            with _sharing:
                _recent[work.folder.path.name] = trainer
        overhead = time.perf_counter() - finishing
    device_name = work.plan.hardware.describe()
    return SliceResult(trainer.progress, history, statistics, device_name, overhead)


def _sweep_points(work: Slice) -> list[int]:
    """A sweep's curves are scored at the same steps, so that they can be averaged over seeds."""
    shares = ((point / SWEEP_POINTS) ** 2 for point in range(SWEEP_POINTS))
    steps = {round(share * work.plan.total_steps) for share in shares}
    return sorted(steps) if work.detail is Detail.SWEEP else []


def forget_when_idle() -> None:
    """Runs in a worker's background, so that a large network's memory is not held for ever."""
    seen: list[Progress] = []
    while True:
        time.sleep(IDLE_SECONDS)
        with _sharing:
            now = [trainer.progress for trainer in list(_recent.values())]
            if now == seen:
                _recent.clear()
        seen = now


def _resume(work: Slice) -> Trainer:
    with _sharing:
        trainer = _recent.pop(work.folder.path.name, None)
    if trainer is None or work.progress is None:
        head_start = work.folder.read_head_start() if work.plan.has_head_start else None
        trainer = Trainer(work.plan, head_start)
    trainer.plan = work.plan
    if work.progress is not None and trainer.progress != work.progress:
        vectors = read_numbers(work.folder.slot(work.slot))
        parameters = count_parameters(work.plan.settings.widths)
        trainer.restore(Checkpoint(work.progress, vectors.view(-1, parameters)))
    return trainer
