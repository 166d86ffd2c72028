"""Holds everyone's runs, and gives them turns on the workers."""

import logging
import os
import secrets
import shutil
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from mlp.data.dataset import Split
from mlp.data.mnist import mnist
from mlp.runs.folder import RunFolder
from mlp.runs.pace import DEFAULT_PACE
from mlp.runs.run import FRAME_SECONDS, Origin, Run
from mlp.runs.slices import Slice
from mlp.runs.worker import Worker, WorkerLostError
from mlp.training.evaluation import score
from mlp.training.fine_tuning import plan_fine_tuning
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.settings import Settings

MOST_WORKERS = 2  # each costs about 300 MB
RUNS_KEPT = 12  # for each owner and page
SHORTEST_SLICE_SECONDS = 0.02
SLICE_DEADLINE_SECONDS = 120.0
MOST_LOSSES_IN_A_ROW = 3

logger = logging.getLogger(__name__)


class Lab:
    def __init__(self, slice_deadline: float = SLICE_DEADLINE_SECONDS) -> None:
        self._scratch = Path(tempfile.mkdtemp(prefix="mlp-lab-"))
        self._changed = threading.Condition()
        self._runs: list[Run] = []
        self._watchers: dict[str, list[Callable[[], object]]] = defaultdict(list)
        self._closed = False
        self.workers = [
            Worker(self._scratch, owns_gpu=index == 0, deadline=slice_deadline)
            for index in range(min(MOST_WORKERS, os.cpu_count() or 1))
        ]
        self._threads = [
            threading.Thread(target=self._feed, args=(worker,), daemon=True)
            for worker in self.workers
        ]
        for thread in self._threads:
            thread.start()

    def start(
        self,
        owner: str,
        settings: Settings,
        pace: str = DEFAULT_PACE,
        paused: bool = False,
        page: str = "train",
    ) -> Run:
        plan = Plan.start(settings)
        with self._changed:
            self._make_way(owner, page, keep=RUNS_KEPT - 1)
            return self._add(owner, page, plan, pace, goal=0 if paused else plan.total_steps)

    def start_together(self, owner: str, page: str, titled: dict[str, Settings]) -> list[Run]:
        """Runs to be compared. They replace the page's earlier ones."""
        plans = {title: Plan.start(settings) for title, settings in titled.items()}
        with self._changed:
            self._make_way(owner, page, keep=0)
            runs = [
                self._add(owner, page, plan, "full", plan.total_steps) for plan in plans.values()
            ]
            for run, title in zip(runs, plans, strict=True):
                run.title = title
            return runs

    def fine_tune(self, owner: str, model: Model, name: str, examples: Split) -> Run:
        """Teach a copy of `model` the examples."""
        plan, head_start = plan_fine_tuning(model, examples)
        before = [score(model.network, model.scaling, s) for s in (examples, mnist().validation)]
        with self._changed:  # so that no worker gets the run before its files are there
            self._make_way(owner, "draw", keep=RUNS_KEPT - 1)
            run = self._add(owner, "draw", plan, "full", goal=plan.total_steps)
            run.origin = Origin(name, examples, before[0].accuracy, before[1].accuracy)
            run.folder.write_head_start(head_start)
            return run

    def runs(self, owner: str, page: str | None = None) -> list[Run]:
        """Oldest first."""
        with self._changed:
            return [run for run in self._runs if run.owner == owner and page in (None, run.page)]

    def latest(self, owner: str, page: str = "train") -> Run | None:
        return next(reversed(self.runs(owner, page)), None)

    @contextmanager
    def watching(self, owner: str, watcher: Callable[[], object]) -> Iterator[None]:
        """Call `watcher`, from any thread, whenever one of the owner's runs changes."""
        with self._changed:
            self._watchers[owner].append(watcher)
        try:
            yield
        finally:
            with self._changed:
                self._watchers[owner].remove(watcher)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker, thread in zip(self.workers, self._threads, strict=True):
            worker.close()
            thread.join()
            worker.close()  # its thread may have been replacing it
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _make_way(self, owner: str, page: str, keep: int) -> None:
        """Stop the page's runs, and let go of all but the latest few."""
        for age, run in enumerate(reversed(self.runs(owner, page))):
            run.stop()
            run.forget_model()
            if age >= keep:
                self._runs.remove(run)
                if not run.busy:  # or its worker's thread clears up
                    run.folder.delete()

    def _add(self, owner: str, page: str, plan: Plan, pace: str, goal: int) -> Run:
        earlier = self.runs(owner, page)
        run_id = secrets.token_hex(8)
        folder = RunFolder(self._scratch / run_id)
        folder.path.mkdir(parents=True)
        run = Run(
            id=run_id,
            number=earlier[-1].number + 1 if earlier else 1,
            owner=owner,
            plan=plan,
            folder=folder,
            pace=pace,
            goal=goal,
            changed=self._changed,
            announce=partial(self._announce, owner),
            page=page,
        )
        self._runs.append(run)
        run.announce()
        return run

    def _announce(self, owner: str) -> None:
        self._changed.notify_all()
        for watcher in self._watchers[owner]:
            watcher()

    def _feed(self, worker: Worker) -> None:
        turn = self._next_turn(worker)
        while turn:
            run, work = turn
            result, failure = None, ""
            try:
                result = worker.run(work)
            except WorkerLostError:
                if self._closed:
                    return
                worker.restart()
                run.losses_in_a_row += 1
                if run.losses_in_a_row >= MOST_LOSSES_IN_A_ROW:
                    failure = "its worker keeps dying, perhaps for lack of memory"
            except Exception as error:  # a full disk or GPU must fail this run, not the others
                if self._closed:
                    return
                logger.exception("Run %s failed", run.number)
                failure = getattr(error, "strerror", None) or str(error).partition("\n")[0]
                failure = failure or type(error).__name__
            # One hold of the lock, so that the worker that has the run loaded usually keeps it.
            with self._changed:
                if result:
                    run.end_slice(result)
                run.busy, run.failure = False, failure
                if run not in self._runs:
                    run.folder.delete()
                run.announce()
                turn = self._next_turn(worker)

    def _next_turn(self, worker: Worker) -> tuple[Run, Slice] | None:
        """Wait for the run that has been due longest. A new run has always been due."""
        with self._changed:
            while not self._closed:
                training = [run for run in self._runs if run.needs_slice]
                eligible = [
                    run
                    for run in training
                    if not run.busy and (worker.owns_gpu or run.plan.hardware.device == "cpu")
                ]
                run = min(eligible, key=lambda run: run.due, default=None)
                wait = None if run is None else run.due - time.perf_counter()
                if run is not None and wait is not None and wait <= 0:
                    share = min(1, len(self.workers) / len(training))
                    return run, run.begin_slice(max(SHORTEST_SLICE_SECONDS, FRAME_SECONDS * share))
                self._changed.wait(wait)
            return None
