"""Saved runs: a row each in the database, and a folder each. docs/formats.md describes them.

A folder says all about its run, so that one damaged file, even the database, costs no other run.
"""

import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from torch import Tensor

from mlp.errors import LabError
from mlp.runs import model_file
from mlp.runs.database import transaction
from mlp.runs.label import Detail, Label
from mlp.runs.records import history_from, plan_from, progress_from
from mlp.storage import MISSHAPEN, Format, data_folder, make_folder, write_whole
from mlp.training.head_start import HeadStart
from mlp.training.history import History
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.progress import Progress
from mlp.training.snapshots import LayerStatistics

SNAPSHOT = Format("snapshot", version=1)
HEAD_START = Format("head-start", version=1)

Statistics = Mapping[int, tuple[LayerStatistics, ...]]  # of the snapshots, by step


class Summary(NamedTuple):
    """What lists of runs need. Curves and weights are read when they are asked for."""

    plan: Plan
    progress: Progress
    statistics: Statistics


@dataclass(frozen=True)
class SavedRun:
    path: Path

    @classmethod
    def of(cls, run_id: str) -> "SavedRun":
        return cls(data_folder() / "runs" / run_id)

    @property
    def model_path(self) -> Path:
        return self.path / "model.safetensors"

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.path.glob("*.safetensors"))

    def write_model(
        self, label: Label, model: Model, statistics: Statistics, memory: Tensor
    ) -> None:
        """Last of all, since it lists the snapshots. `memory` is what resuming needs besides."""
        tensors = model_file.named_tensors(model.network) | {"memory": memory}
        parts = model_file.described(model) | {"label": asdict(label), "statistics": statistics}
        self._write(self.model_path, model_file.FORMAT.encode(tensors, parts))

    def read_summary(self) -> Summary:
        with model_file.FORMAT.open(self.model_path) as file:
            statistics = {
                int(step): tuple(LayerStatistics(*layer) for layer in layers)
                for step, layers in file.part("statistics").items()
            }
            plan, progress = plan_from(file.part("plan")), progress_from(file.part("progress"))
            return Summary(plan, progress, statistics)

    def read_history(self) -> History:
        with model_file.FORMAT.open(self.model_path) as file:
            return history_from(file.part("history"))

    def read_model(self) -> Model:
        with model_file.FORMAT.open(self.model_path) as file:
            return model_file.read_model(file)

    def read_memory(self) -> Tensor:
        with model_file.FORMAT.open(self.model_path) as file:
            return file.tensor("memory")

    def write_snapshot(self, step: int, vectors: Tensor) -> None:
        path = self.path / f"snapshot-{step}.safetensors"
        self._write(path, SNAPSHOT.encode({"vectors": vectors}, {}))

    def read_snapshot(self, step: int) -> Tensor:
        with SNAPSHOT.open(self.path / f"snapshot-{step}.safetensors") as file:
            return file.tensor("vectors")

    def write_head_start(self, head_start: HeadStart) -> None:
        tensors = head_start.as_tensors()
        content = HEAD_START.encode(tensors, {"names": list(tensors)})
        self._write(self.path / "head-start.safetensors", content)

    def read_head_start(self) -> HeadStart:
        with HEAD_START.open(self.path / "head-start.safetensors") as file:
            return HeadStart.from_tensors({name: file.tensor(name) for name in file.part("names")})

    def _write(self, path: Path, content: bytes) -> None:
        make_folder(self.path)
        write_whole(path, content)


class Listed(NamedTuple):
    label: Label
    plan: Plan
    has_weights: bool


def write_rows(*runs: Listed) -> None:
    rows = [
        (label.id, label.owner, json.dumps(asdict(label)), json.dumps(asdict(plan)), has_weights)
        for label, plan, has_weights in runs
    ]
    with transaction() as database:
        database.executemany("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", rows)


def delete_runs(*run_ids: str) -> None:
    for run_id in run_ids:  # first, or an interrupted deletion would be undone by `list_runs`
        saved = SavedRun.of(run_id)
        with suppress(OSError):
            saved.model_path.unlink()
        shutil.rmtree(saved.path, ignore_errors=True)
    with transaction() as database:
        database.executemany("DELETE FROM runs WHERE id = ?", [(each,) for each in run_ids])


def list_runs() -> list[Listed]:
    """Oldest first. A folder that has no row, or a damaged one, speaks for itself."""
    with transaction() as database:
        rows = database.execute("SELECT label, plan, has_weights FROM runs").fetchall()
    listed = {}
    for label, plan, has_weights in rows:
        with suppress(LabError, *MISSHAPEN):
            run = Listed(_label(json.loads(label)), plan_from(json.loads(plan)), bool(has_weights))
            listed[run.label.id] = run
    for path in (data_folder() / "runs").glob("*/model.safetensors"):
        if (run_id := path.parent.name) not in listed:
            with suppress(LabError), model_file.FORMAT.open(path) as file:
                label = replace(_label(file.part("label")), id=run_id)
                listed[run_id] = Listed(label, plan_from(file.part("plan")), True)
                write_rows(listed[run_id])
    return sorted(listed.values(), key=lambda run: (run.label.created, run.label.number))


def _label(stored: dict[str, Any]) -> Label:
    return replace(Label(**stored), detail=Detail(stored["detail"]))
