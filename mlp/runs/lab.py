"""Holds everyone's runs: it starts them, finds them, and lets them go."""

import shutil
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from cachetools import LRUCache

from mlp.data import library
from mlp.data.dataset import Split
from mlp.data.mnist import mnist
from mlp.errors import LabError
from mlp.runs import database, store
from mlp.runs.allowance import Allowance, Allowances, size_text
from mlp.runs.folder import RunFolder
from mlp.runs.holdings import Holdings
from mlp.runs.keeper import Keeper, reopen
from mlp.runs.label import Detail, Label, tidy_name
from mlp.runs.pace import DEFAULT_PACE
from mlp.runs.run import Origin, Run, Shared
from mlp.runs.scheduler import Scheduler
from mlp.runs.worker import SLICE_DEADLINE_SECONDS, Worker, local_workers
from mlp.training.evaluation import score
from mlp.training.fine_tuning import plan_fine_tuning
from mlp.training.head_start import HeadStart, plan_branch, plan_going_on
from mlp.training.history import History
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.settings import Settings

EVERYONE = "*"  # whose runs a teacher watches
PASSING_RUNS_KEPT = 12  # of those that are not saved, for each owner and page
MODEL_BYTES_IN_MEMORY = 110 * 10**6

Trial = tuple[dict[str, str], Settings]


class Lab:
    def __init__(
        self,
        saves: bool = True,
        cluster: Sequence[Worker] = (),
        slice_deadline: float = SLICE_DEADLINE_SECONDS,
    ) -> None:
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
        self.workers = cluster or local_workers(self._scratch, slice_deadline)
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

    def start(
        self,
        owner: str,
        settings: Settings,
        pace: str = DEFAULT_PACE,
        paused: bool = False,
        page: str = "train",
    ) -> Run:
        label = Label(owner=owner, page=page, pace=pace, is_paused=paused)
        return self._start_alone(label, self._plan(owner, settings))

    def start_from(
        self, parent: Run, step: int | None, settings: Settings, pace: str, paused: bool = False
    ) -> Run:
        """Branch at one of the parent's checkpoints or, without a step, go on from its weights."""
        allowance = self.allowance(parent.owner)
        self._plan(parent.owner, settings)
        allowance.check_locks(parent.plan.settings)
        if step is None and allowance.locks(settings):
            raise LabError("While settings are locked, a run cannot go on from earlier weights.")
        if (model := parent.model()) is None or (step is None and parent.has_diverged):
            raise LabError("That run has no weights to start from.")
        if step is None:
            plan, head_start, history = *plan_going_on(model, settings), None
        else:
            plan, head_start, history = plan_branch(model, step, parent.checkpoint(step), settings)
        page = "playground" if settings.has_points else "train"
        label = Label(owner=parent.owner, page=page, parent=parent.id, pace=pace, is_paused=paused)
        label = replace(label, is_borrowed=parent.label.is_borrowed)
        return self._start_alone(label, plan, head_start, history)

    def start_together(self, owner: str, page: str, trials: Sequence[Trial]) -> list[Run]:
        """Runs to be compared: a sweep's, or a lesson's, which replace its earlier ones."""
        allowance = self.allowance(owner)
        if len(trials) > allowance.sweep_runs:
            raise LabError(f"That makes {len(trials):,} runs. The limit is {allowance.sweep_runs}.")
        plans = [self._plan(owner, settings) for _, settings in trials]
        detail = Detail.SWEEP if page.startswith("sweep") else allowance.detail
        with self._changed:
            self._make_way(owner, page, keep=0)
            return [
                self._add(Label(owner=owner, page=page, trial=trial, pace="full", detail=detail), p)
                for (trial, _), p in zip(trials, plans, strict=True)
            ]

    def fine_tune(
        self, owner: str, model: Model, name: str, examples: Split, tested_on: Split | None = None
    ) -> Run:
        """Teach a copy of `model` the examples. It is judged on those, unless others are given."""
        plan, head_start = plan_fine_tuning(model, examples)
        replace(self.allowance(owner), locked=()).check(plan.settings)
        tested_on = tested_on or examples
        before = [score(model.network, model.scaling, s) for s in (tested_on, mnist().validation)]
        with self._changed:
            run = self._start_alone(Label(owner=owner, page="draw", pace="full"), plan, head_start)
            run.origin = Origin(name, tested_on, before[0].accuracy, before[1].accuracy)
            return run

    def adopt(self, owner: str, model: Model, name: str) -> Run:
        """Keep an uploaded model as a run that has ended."""
        replace(self.allowance(owner), locked=()).check(model.settings)
        label = Label(
            owner=owner, page="upload", name=tidy_name(name), detail=Detail.SWEEP, is_borrowed=True
        )
        with self._changed:
            self._make_way(owner, "upload", keep=0)
            return self._add(label, model.plan, prepare=lambda run: run.take_over(model))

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

    def _plan(self, owner: str, settings: Settings) -> Plan:
        library.check_owner(owner, settings.data)
        self.allowance(owner).check(settings)
        return Plan.start(settings)

    def _start_alone(
        self,
        label: Label,
        plan: Plan,
        head_start: HeadStart | None = None,
        history: History | None = None,
    ) -> Run:
        def prepare(run: Run) -> None:
            run.history = history or History()
            run.files.enter_scratch(plan)
            if head_start:
                run.files.scratch.write_head_start(head_start)

        with self._changed:
            self._make_way(label.owner, label.page, keep=PASSING_RUNS_KEPT - 1)
            return self._add(
                replace(label, detail=self.allowance(label.owner).detail), plan, prepare
            )

    def _make_way(self, owner: str, page: str, keep: int) -> None:
        """Stop the page's runs. Of those that nobody asked to save, keep only the latest few."""
        most = self.allowance(owner).unsaved_runs
        if sum(bool(run.unsaved) for run in self.runs(owner)) >= most:
            raise LabError(f"{most} runs are waiting to be saved. Delete some on the Runs page.")
        earlier = self.runs(owner, page)
        for run in earlier:
            if not run.is_superseded:
                run.is_superseded = True
                run.stop()
        for run in [run for run in earlier if not run.is_kept][::-1][keep:]:
            self._let_go(run)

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
