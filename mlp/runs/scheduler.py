"""Gives runs their turns on the workers, so that every owner gets an equal share of the time."""

import logging
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Sequence

from mlp.runs.label import Detail
from mlp.runs.run import FRAME_SECONDS, Run
from mlp.runs.slices import Slice
from mlp.runs.worker import Worker, WorkerLostError

SHORTEST_SLICE_SECONDS = 0.009
MOST_LOSSES_IN_A_ROW = 3

logger = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, workers: Sequence[Worker], changed: threading.Condition) -> None:
        self.workers = workers
        self._changed = changed
        self._runs: dict[Run, None] = {}  # those that want slices, oldest first
        # Each owner's clock counts the workers' time they have had. The one furthest behind goes
        # next, but nobody saves up time by being idle.
        self._clocks: dict[str, float] = defaultdict(float)
        self._now = 0.0
        self._closed = False
        self._threads = [
            threading.Thread(target=self._feed, args=(worker,), daemon=True) for worker in workers
        ]
        for thread in self._threads:
            thread.start()

    def notice(self, run: Run) -> None:
        """Call it, holding the lock, whenever a run has changed."""
        if run.needs_slice:
            self._runs[run] = None
            self._changed.notify_all()
        else:
            self._runs.pop(run, None)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker, thread in zip(self.workers, self._threads, strict=True):
            worker.close()
            thread.join()
            worker.close()  # its thread may have been replacing it

    def _feed(self, worker: Worker) -> None:
        turn = self._next_turn(worker)
        while turn:
            run, work = turn
            result, failure, started = None, "", time.perf_counter()
            try:
                result = worker.run(work)
            except WorkerLostError:
                if self._closed:
                    return
                worker.restart()
                run.losses_in_a_row += 1
                if run.losses_in_a_row >= MOST_LOSSES_IN_A_ROW:
                    failure = "Its worker keeps dying or not answering, perhaps for lack of memory."
            except Exception as error:  # a full disk or GPU must fail this run, not the others
                if self._closed:
                    return
                logger.error("Run %s failed: %r", run.label.number, error)
                failure = getattr(error, "strerror", None) or str(error).partition("\n")[0]
                failure = (failure or type(error).__name__).rstrip(".") + "."
            # One hold of the lock, so that the worker that has the run loaded usually keeps it.
            with self._changed:
                if result:
                    self._clocks[run.owner] += time.perf_counter() - started
                    run.end_slice(result)
                run.busy, run.failure = False, failure
                if run.is_gone:
                    run.files.scratch.delete()
                run.announce()
                turn = self._next_turn(worker)

    def _next_turn(self, worker: Worker) -> tuple[Run, Slice] | None:
        with self._changed:
            while not self._closed:
                admitted, now = self._admitted(), time.perf_counter()
                free = [run for run in admitted if not run.busy and worker.can_take(run.plan)]
                if due := [run for run in free if run.due <= now]:
                    run = min(due, key=lambda run: (self._clock(run.owner), run.due))
                    self._now = self._clocks[run.owner] = self._clock(run.owner)
                    run.is_waiting = len(admitted) > len(self.workers)
                    return run, run.begin_slice(self._slice_seconds(admitted))
                self._changed.wait(min((run.due - now for run in free), default=None))
            return None

    def _clock(self, owner: str) -> float:
        return max(self._clocks[owner], self._now)

    def _admitted(self) -> list[Run]:
        """A sweep's runs queue, so that its results come in one after another."""
        admitted, sweeping = [], Counter[str]()
        for run in (run for run in self._runs if not run.is_held):
            sweeping[run.owner] += (queues := run.label.detail is Detail.SWEEP)
            if not queues or sweeping[run.owner] <= len(self.workers):
                admitted.append(run)
        return admitted

    def _slice_seconds(self, admitted: Sequence[Run]) -> float:
        share = min(1, len(self.workers) / len(admitted))
        return max(SHORTEST_SLICE_SECONDS, FRAME_SECONDS * share)
