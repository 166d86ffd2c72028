"""Saves runs as they go, in the background. A run that cannot be saved trains on, and says so."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import torch

from mlp.data.library import is_available
from mlp.errors import LabError
from mlp.network.layers import count_parameters
from mlp.runs import store
from mlp.runs.label import SNAPSHOTS, Detail
from mlp.runs.run import Run, Status
from mlp.training.progress import Ending
from mlp.training.snapshots import kept_vectors, snapshot_steps

SECONDS_BETWEEN_CHECKPOINTS = 2
MOST_SECONDS_BETWEEN_CHECKPOINTS = 30
MOST_WRITING_SHARE = 0.05  # of the time, which a large network or a whole class could exceed
SECONDS_BETWEEN_RETRIES = 5
DESCRIPTION_BYTES = 100_000

logger = logging.getLogger(__name__)


class Keeper:
    def __init__(self, check_room: Callable[[Run, int], None]) -> None:
        """`check_room` raises LabError if a run may not take that many bytes."""
        self._check_room = check_room
        self._due: dict[Run, float] = {}  # the runs that may have changed
        self._resting_until: dict[Run, float] = {}
        self._woken = threading.Condition()
        self._writing = threading.Lock()  # never taken while holding a run's lock
        self._closed = False
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self._thread.start()

    def notice(self, run: Run) -> None:
        """Call it whenever a run has changed. Pauses and endings are saved at once."""
        if run.is_kept:
            with self._woken:
                can_wait = run.status is Status.TRAINING or run.unsaved
                due = self._resting_until.get(run, 0) if can_wait else 0
                if self._due.get(run) != due:
                    self._due[run] = due
                    self._woken.notify()

    def retry(self, run: Run) -> None:
        with self._woken:
            self._resting_until.pop(run, None)
        self.notice(run)

    def delete(self, runs: Sequence[Run]) -> None:
        """They must already be marked as gone."""
        with self._writing:
            store.delete_runs(*(run.id for run in runs))

    def close(self) -> None:
        """Once the workers have stopped. It saves what is left first."""
        with self._woken:
            self._closed = True
            self._woken.notify()
        self._thread.join()
        for run in list(self._due):
            self._try_saving(run)

    def _keep(self) -> None:
        while run := self._next_run():
            started = time.monotonic()
            self._try_saving(run)
            rest: float = SECONDS_BETWEEN_RETRIES if run.unsaved else SECONDS_BETWEEN_CHECKPOINTS
            with self._woken:
                writing = (time.monotonic() - started) * max(1, len(self._resting_until))
                rest = min(
                    max(rest, writing / MOST_WRITING_SHARE), MOST_SECONDS_BETWEEN_CHECKPOINTS
                )
                self._resting_until.pop(run, None)
                if not run.is_gone and (run.needs_slice or run.unsaved):
                    self._resting_until[run] = time.monotonic() + rest
            if not run.is_gone and (run.unsaved or run in self._due):
                self.notice(run)

    def _next_run(self) -> Run | None:
        with self._woken:
            while not self._closed:
                run = min(self._due, key=self._due.__getitem__, default=None)
                wait = self._due[run] - time.monotonic() if run else None
                if run and wait is not None and wait <= 0:
                    del self._due[run]
                    return run
                self._woken.wait(wait)
            return None

    def _try_saving(self, run: Run) -> None:
        before, problem = (run.unsaved, run.is_saved), ""
        with self._writing:
            try:
                if not run.is_gone:
                    self._save(run)
            except (LabError, OSError) as error:
                problem = str(error)
            except Exception:  # this thread must live, for the other runs' sake
                logger.exception("Run %s could not be saved", run.id)
                problem = "Something went wrong, which the terminal shows."
        with run.changed:
            run.unsaved = problem
            if before != (run.unsaved, run.is_saved):
                run.announce()

    def _save(self, run: Run) -> None:
        files = run.files
        if not files.saved_bytes:
            self._check_room(run, size := expected_bytes(run))
            if run.plan.has_head_start and run.is_active:
                files.saved.write_head_start(files.scratch.read_head_start())
            files.saved_bytes = size
        if not run.failure:
            _save_weights(run)
        with run.changed:
            label = replace(run.label, is_paused=run.status is not Status.TRAINING)
            had_weights = files.saved_row is not None and files.saved_row.has_weights
            row = store.Listed(label, run.plan, had_weights or files.saved_progress is not None)
        if row != files.saved_row:
            store.write_rows(row)
            files.saved_row = row
        if run.is_saved and files.is_in_scratch:
            files.saved_bytes = files.saved.size()
            if run.label.detail is not Detail.BRIEF or run.is_superseded:
                with run.changed:
                    files.leave_scratch()


def expected_bytes(run: Run) -> int:
    """Reserved from the start, so that a run is saved either whole or not at all."""
    plan = run.plan
    steps = [plan.total_steps] * (1 + plan.has_head_start)
    if run.label.detail is Detail.FULL and run.is_active:
        steps += [*snapshot_steps(plan, SNAPSHOTS[Detail.FULL]), plan.total_steps]
    elif run.label.detail is Detail.FULL:
        steps += run.statistics
    vectors = sum(kept_vectors(plan, step) for step in steps)
    return 4 * vectors * count_parameters(plan.settings.widths) + DESCRIPTION_BYTES


def _save_weights(run: Run) -> None:
    files = run.files
    with run.changed:
        if run.progress == files.saved_progress or (model := run.model()) is None:
            return
        model = replace(model, progress=run.progress or model.progress)  # which is never sealed
        label, statistics, snapshots = run.label, run.statistics, set(files.snapshots)
        memory = torch.empty(0) if model.progress.ending else files.read_vectors(run.plan)[1:]
    if label.detail is Detail.FULL:
        for step in snapshots - files.saved_snapshots:
            files.saved.write_snapshot(step, files.read_snapshot(model.plan, step))
            files.saved_snapshots.add(step)
    files.saved.write_model(label, model, statistics, memory)
    files.saved_progress = model.progress


def reopen(run: Run, row: store.Listed) -> None:
    """Bring a new `Run` to where it was saved. If it cannot be, it fails with the reason."""
    files = run.files
    files.saved_row, files.is_in_scratch = row, False
    try:
        files.saved_bytes = files.saved.size()
        if row.has_weights or files.saved.model_path.exists():
            run.plan, run.progress, run.statistics = files.saved.read_summary()
            files.saved_progress = run.progress
        if run.label.detail is Detail.FULL:
            files.snapshots, files.saved_snapshots = set(run.statistics), set(run.statistics)
        if run.is_active and run.progress and not is_available(run.plan.settings.data, run.owner):
            # It cannot go on without its data, but it can still predict. Its file stays as it is.
            run.progress = files.saved_progress = replace(run.progress, ending=Ending.STOPPED)
        if run.is_active:
            files.saved_bytes = expected_bytes(run)
            files.return_to_scratch(run.plan)
    except (LabError, OSError) as error:
        run.failure = str(error)
