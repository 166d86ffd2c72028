"""Answers the Inspect page: one tab of one moment of one run."""

from functools import lru_cache
from typing import Any

from mlp.runs.lab import Lab
from mlp.training.diagnosis import SETTLING_STEPS
from mlp.ui.inspect_panels import PANELS, Moment
from mlp.ui.live_requests import whole_number
from mlp.ui.run_frames import run_findings
from mlp.ui.subjects import Subject, find_subject, subject_names


class InspectView:
    def __init__(self, lab: Lab, owner: str) -> None:
        self._lab, self._owner = lab, owner
        self._moment = lru_cache(maxsize=1)(Moment)  # tapping around needs no new forward pass

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        subject = find_subject(self._lab, self._owner, request.get("subject"))
        if subject is None:
            return {}
        steps, run = subject.steps, subject.run
        wanted = whole_number(request.get("step"), 2**63)
        step = steps[-1] if wanted is None else max(step for step in steps if step <= wanted)
        answer = {
            "state": " ".join(subject_names(self._lab, self._owner)),
            "kind": subject.latest.settings.kind,
            "steps": steps,
            "step": step,
            "when": _when(subject, step),
            "is_live": bool(run and run.is_active),
            "findings": run_findings(run) if run else [],
            "health": _health(subject),
        }
        if panel := PANELS.get(tab := str(request.get("tab"))):
            answer |= {"tab": tab, "panel": panel(self._moment(subject, step), request)}
        return answer


def _when(subject: Subject, step: int) -> str:
    if step == 0:
        return "Step 0, before any learning"
    return f"Step {step:,}, epoch {step / subject.latest.plan.steps_per_epoch:.3g}"


def _health(subject: Subject) -> str:
    if subject.run is None:
        return "Only its first and last moments are kept. Train a network to see all between."
    if len(subject.steps) == 1 and not subject.run.is_active:
        return "Only its last weights were kept."
    if subject.latest.progress.step < SETTLING_STEPS:
        return "Too early for a diagnosis."
    return "Diagnosis: none of the usual faults."
