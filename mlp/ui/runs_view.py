"""Tells the Runs page when its list is out of date."""

from typing import Any

from mlp.runs.lab import Lab
from mlp.ui.run_frames import Differences


def runs_state(lab: Lab, owner: str) -> str:
    runs = lab.runs(owner)
    return str(hash(tuple((run.id, run.status, run.unsaved, run.is_saved) for run in runs)))


class RunsView:
    def __init__(self, lab: Lab, owner: str) -> None:
        self._lab, self._owner = lab, owner
        self._differences = Differences()

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._differences.news({"state": runs_state(self._lab, self._owner)})
