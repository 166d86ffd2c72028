"""The ways of starting a run, each within its owner's allowance."""

from collections.abc import Sequence
from dataclasses import replace

from mlp.data import library
from mlp.data.dataset import Split
from mlp.data.mnist import mnist
from mlp.errors import LabError
from mlp.runs.label import Detail, Label, tidy_name
from mlp.runs.pace import DEFAULT_PACE
from mlp.runs.registry import Registry
from mlp.runs.run import Origin, Run
from mlp.training.evaluation import score
from mlp.training.fine_tuning import plan_fine_tuning
from mlp.training.head_start import HeadStart, plan_branch, plan_going_on
from mlp.training.history import History
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.settings import Settings

PASSING_RUNS_KEPT = 12  # of those that are not saved, for each owner and page

Trial = tuple[dict[str, str], Settings]


class Lab(Registry):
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
        self.allowance(owner).check_limits(plan.settings)
        tested_on = tested_on or examples
        before = [score(model.network, model.scaling, s) for s in (tested_on, mnist().validation)]
        with self._changed:
            run = self._start_alone(Label(owner=owner, page="draw", pace="full"), plan, head_start)
            run.origin = Origin(name, tested_on, before[0].accuracy, before[1].accuracy)
            return run

    def adopt(self, owner: str, model: Model, name: str) -> Run:
        """Keep an uploaded model as a run that has ended."""
        self.allowance(owner).check_limits(model.settings)
        label = Label(
            owner=owner, page="upload", name=tidy_name(name), detail=Detail.SWEEP, is_borrowed=True
        )
        with self._changed:
            self._make_way(owner, "upload", keep=0)
            return self._add(label, model.plan, prepare=lambda run: run.take_over(model))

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
