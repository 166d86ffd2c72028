"""Holds everyone's runs, with the scheduler that trains them and the keeper that saves them."""

import shutil
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from cachetools import LRUCache

from mlp.errors import LabError
from mlp.runs import database, store
from mlp.runs.allowance import Allowance, Allowances, size_text
from mlp.runs.folder import RunFolder
from mlp.runs.holdings import Holdings
from mlp.runs.keeper import Keeper, reopen
from mlp.runs.label import Label
from mlp.runs.run import Run, Shared
from mlp.runs.scheduler import Scheduler
from mlp.runs.worker import SLICE_DEADLINE_SECONDS, Worker, local_workers
from mlp.training.model import Model
from mlp.training.plan import Plan

EVERYONE = "*"  # whose runs a teacher watches
MODEL_BYTES_IN_MEMORY = 110 * 10**6


class Registry:
    def __init__(
        self,
        saves: bool = True,
        cluster: Sequence[Worker] = (),
        slice_deadline: float = SLICE_DEADLINE_SECONDS,
    ) -> None:
        """A lab that saves is the app's, whose workers get ready while nobody has clicked yet."""
        usual = Allowance()
        self._allowances: Allowances = lambda owner: usual
        self._is_remote, self._is_closed = bool(cluster), False
        self.problems: list[str] = []  # with the saved runs as a whole
        self._saves = saves
        self._scratch = Path(tempfile.mkdtemp(prefix="mlp-lab-"))
        self._changed = threading.Condition()
        models = LRUCache[Run, Model](MODEL_BYTES_IN_MEMORY, lambda m: m.network.parameters.nbytes)
        self._shared = Shared(self._changed, self._announce, self.allowance, models)
        self._runs: dict[str, list[Run]] = defaultdict(list)
        self._watchers: dict[str, list[Callable[[], object]]] = defaultdict(list)
        self.workers = cluster or local_workers(self._scratch, slice_deadline, warm_up=saves)
        self._scheduler = Scheduler(self.workers, self._changed)
        self._keeper = Keeper(self._check_room)
        self._claim = database.Claim()
        if saves:
            self._reopen_saved_runs()

    def allowance(self, owner: str) -> Allowance:
        return self._allowances(owner)

    def set_allowances(self, allowances: Allowances) -> None:
        with self._changed:
            self._allowances = allowances
            for run, model in list(self._shared.models.items()):
                if run.progress and (model.progress != run.visible_progress(run.progress)):
                    del self._shared.models[run]
            self._changed.notify_all()

    def runs(self, owner: str, page: str | None = None) -> list[Run]:
        """Oldest first."""
        with self._changed:
            return [run for run in self._runs.get(owner, ()) if page in (None, run.label.page)]

    def latest(self, owner: str, page: str = "train") -> Run | None:
        return next(reversed(self.runs(owner, page)), None)

    def find(self, owner: str, run_id: object) -> Run | None:
        return next((run for run in self.runs(owner) if run.id == run_id), None)

    def saved_bytes(self, owner: str) -> int:
        return sum(run.files.saved_bytes for run in self.runs(owner))

    def delete(self, runs: Sequence[Run]) -> None:
        with self._changed:
            for run in runs:
                self._let_go(run)
        if kept := [run for run in runs if run.is_kept]:
            self._keeper.delete(kept)
        for owner in {run.owner for run in kept}:
            for waiting in (run for run in self.runs(owner) if run.unsaved):
                self._keeper.retry(waiting)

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
        if self._is_closed:
            return
        self._is_closed = True
        self._scheduler.close()
        self._keeper.close()
        self._claim.release()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _add(self, label: Label, plan: Plan, prepare: Callable[[Run], None] | None = None) -> Run:
        if self._is_remote and plan.settings.device == "auto":  # our GPU says nothing of theirs
            plan = replace(plan, hardware=replace(plan.hardware, device="cpu"))
        earlier = self.latest(label.owner, label.page)
        label = replace(label, number=earlier.label.number + 1 if earlier else 1)
        is_kept = self._saves and not label.page.startswith(
            self.allowance(label.owner).saved_on_request
        )
        run = Run(label, plan, self._holdings(label), self._shared, is_kept)
        try:
            if prepare:
                prepare(run)
            else:
                run.files.enter_scratch(plan)
        except OSError as error:
            run.files.scratch.delete()
            raise LabError(f"Cannot write in {self._scratch}: {error.strerror}.") from None
        self._runs[label.owner].append(run)
        run.announce()
        return run

    def _holdings(self, label: Label) -> Holdings:
        return Holdings(RunFolder(self._scratch / label.id), store.SavedRun.of(label.id))

    def _let_go(self, run: Run) -> None:
        with suppress(ValueError):
            self._runs[run.owner].remove(run)
        run.is_gone = True
        self._shared.models.pop(run, None)
        if not run.busy:  # or its worker's thread clears up
            run.files.scratch.delete()
        run.announce()

    def _announce(self, run: Run) -> None:
        self._scheduler.notice(run)
        self._keeper.notice(run)
        for watcher in (*self._watchers[run.owner], *self._watchers[EVERYONE]):
            watcher()

    def _check_room(self, run: Run, size: int) -> None:
        quota = self.allowance(run.owner).saved_bytes
        if self.saved_bytes(run.owner) + size > quota:
            raise LabError(
                f"Its {size_text(size)} would take your saved runs over their {size_text(quota)}."
            )

    def _reopen_saved_runs(self) -> None:
        """A second app on the same data folder leaves unfinished runs to the first."""
        try:
            is_first = self._claim.take()
            self.problems += database.set_aside_if_damaged()
            rows = store.list_runs()
        except LabError as error:
            self.problems.append(f"Runs cannot be saved or opened. {error}")
            return
        for row in rows:
            label = row.label if is_first else replace(row.label, is_paused=True)
            run = Run(label, row.plan, self._holdings(label), self._shared, True)
            reopen(run, row._replace(label=label))
            with self._changed:
                self._runs[label.owner].append(run)
                self._scheduler.notice(run)
