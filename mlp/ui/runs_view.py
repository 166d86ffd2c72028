"""Tells the Runs page when its list is out of date."""

from mlp.runs.lab import Lab


def runs_state(lab: Lab, owner: str) -> str:
    runs = lab.runs(owner)
    return str(hash(tuple((run.id, run.status, run.unsaved, run.is_saved) for run in runs)))
