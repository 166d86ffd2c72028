"""What Inspect can look at: a run or the ready-made network, at each moment that was kept."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from mlp.errors import LabError
from mlp.runs.lab import Lab
from mlp.runs.ready_made import ready_made
from mlp.runs.run import Run
from mlp.training.fit import untrained
from mlp.training.model import Model
from mlp.training.progress import Progress
from mlp.training.snapshots import LayerStatistics, statistics_of
from mlp.ui import wording
from mlp.ui.readers import READY_MADE


@dataclass(frozen=True)
class Subject:
    run: Run | None
    latest: Model
    statistics: Mapping[int, tuple[LayerStatistics, ...]] = field(compare=False)  # by step

    @property
    def steps(self) -> list[int]:
        kept = [s for s in self.statistics if self.run is None or s in self.run.files.snapshots]
        return sorted({*kept, self.latest.progress.step})

    def model_at(self, step: int) -> Model:
        if step == self.latest.progress.step:
            return self.latest
        if self.run is None:
            return _ready_made_at_first()
        network = self.latest.network.holding(self.run.files.read_snapshot(self.run.plan, step)[0])
        return replace(self.latest, network=network, progress=Progress(step))


def subject_names(lab: Lab, owner: str) -> dict[str, str]:
    """By id, newest first."""
    runs = [run for run in lab.runs(owner)[::-1] if not run.failure]
    runs.sort(key=lambda run: run.label.is_in_sweep)
    names = {run.id: wording.run_name(run) for run in runs}
    return names | {READY_MADE: wording.ready_made_name(ready_made().settings)}


def find_subject(lab: Lab, owner: str, wanted: object) -> Subject | None:
    """None while the run has not yet begun."""
    for run in lab.runs(owner):
        if run.id == wanted and not run.failure:
            with run.changed:
                model = run.model()
                run.plan.settings.dataset()  # which may have been deleted
                if run.failure or (model and not run.statistics):
                    raise LabError(run.failure or "Upload it again, now that its data is here.")
                return Subject(run, model, run.statistics) if model else None
    return _ready_made_subject()


@cache
def _ready_made_subject() -> Subject:
    """It ships without snapshots, but its first weights follow from its seed."""
    moments = _ready_made_at_first(), ready_made()
    return Subject(None, ready_made(), {m.progress.step: statistics_of(m) for m in moments})


@cache
def _ready_made_at_first() -> Model:
    return untrained(ready_made().plan)
