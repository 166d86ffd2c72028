"""The frames of the Compare page: some runs overlaid, or a sweep."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from mlp.figures import colours
from mlp.figures.comparisons import ACROSS, MEASURES, bands_figure, overlay_figure, sweep_figure
from mlp.runs.lab import Lab
from mlp.runs.luck import verdict
from mlp.runs.ready_made import ready_made
from mlp.runs.run import Run
from mlp.runs.sweeps import RUN, Cell, Sweep, sweeps_of
from mlp.training.presets import link_to
from mlp.training.settings import SETTINGS
from mlp.ui import wording
from mlp.ui.run_frames import MISSING, Differences

MOST_OVERLAID = 10
MOST_RANKED = 10


class CompareView:
    def __init__(self, lab: Lab, owner: str) -> None:
        self._lab, self._owner = lab, owner
        self._differences = Differences()

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        frame: dict[str, Any] = {"state": compare_state(self._lab, self._owner)}
        sweeps = {sweep.id: sweep for sweep in sweeps_of(self._lab, self._owner)}
        if sweep := sweeps.get(str(request.get("sweep"))):
            return self._differences.news(frame | _sweep_frame(sweep))
        ids = request["runs"] if isinstance(request.get("runs"), list) else []
        runs = list(filter(None, map(partial(self._lab.find, self._owner), ids[:MOST_OVERLAID])))
        measure = request["measure"] if request.get("measure") in MEASURES else MEASURES[0]
        across = request["across"] if str(request.get("across")) in ACROSS else "Epochs"
        return self._differences.news(frame | _overlay_frame(runs, measure, across))


def compare_state(lab: Lab, owner: str) -> str:
    """When this changes, so must the page's lists and buttons."""
    runs = lab.runs(owner)
    return f"{len(runs)} {[sweep.id for sweep in sweeps_of(lab, owner) if sweep.is_active]}"


def _overlay_frame(runs: Sequence[Run], measure: str, across: str) -> dict[str, Any]:
    curves = [(wording.run_name(run), (run.plan, run.history)) for run in runs]
    if not runs:
        model = ready_made()
        curves = [(wording.ready_made_name(model.settings), (model.plan, model.history))]
    settings = [run.plan.settings for run in runs]
    differing = [name for name in SETTINGS if len({each.text(name) for each in settings}) > 1]
    has_detours = any(map(wording.detours, runs))
    rows = [
        _row(
            [
                wording.short_name(run),
                *(wording.value(run.plan.settings, name, run.owner) for name in differing),
                *[wording.detours(run) or MISSING] * has_detours,
                wording.outcome(run),
                f"{run.progress.seconds:.1f}" if run.progress else MISSING,
            ],
            run,
            colours.series(number),
        )
        for number, run in enumerate(runs)
    ]
    if not runs:
        story = "This is the ready-made network. Train two runs, and they are compared here."
    elif len(runs) == 1:
        story = "Choose or train another run, to set beside this one."
    elif not differing:
        story = "These runs started with the same settings."
    else:
        story = "Only the settings that differ are listed."
    labels = [SETTINGS[name].label for name in differing] + ["Along the way"] * has_detours
    return {
        "chart": overlay_figure(curves, measure, across),
        "columns": ["Run", *labels, "Validation accuracy", "Seconds"] if runs else [],
        "rows": rows,
        "story": story,
        "progress": False,
    }


def _sweep_frame(sweep: Sweep) -> dict[str, Any]:
    cells, is_repeat = sweep.cells, RUN in sweep.axes
    if is_repeat:
        finished = [
            [(r.plan, r.history) for r in cell.runs if r.accuracy is not None] for cell in cells
        ]
        chart = bands_figure([(cell.name, f) for cell, f in zip(cells, finished, strict=True)])
    else:
        chart = sweep_figure(
            {SETTINGS[name].label: values for name, values in sweep.axes.items()},
            {tuple(cell.place.values()): cell.accuracy for cell in cells},
            {tuple(cell.place.values()): _note(cell) for cell in cells},
        )
    has_seeds = len(sweep.runs) > len(cells)
    rows = [
        _row(
            [*cell.place.values(), _note(cell) or "waiting", *[_spread(cell)] * has_seeds],
            cell.runs[0],
            colours.series(cells.index(cell)) if is_repeat else None,
        )
        for cell in sweep.ranking()[:MOST_RANKED]
    ]
    labels = ["Run" if is_repeat else SETTINGS[name].label for name in sweep.axes]
    return {
        "chart": chart,
        "columns": [*labels, "Validation accuracy", *["Worst to best seed"] * has_seeds],
        "rows": rows,
        "story": _story(sweep),
        "progress": sweep.is_active and round(sweep.share_done, 3),
    }


def _story(sweep: Sweep) -> str:
    if sweep.is_active:
        done = sum(not run.is_active for run in sweep.runs)
        return f"{done} of {len(sweep.runs)} runs are done. It goes on if you leave this page."
    if failure := next(filter(None, (run.failure or run.unsaved for run in sweep.runs)), None):
        return f"Not all of its runs are finished and saved. {failure}"
    best, *rest = sweep.ranking()
    if best.accuracy is None:
        return "Every one of them diverged. Try lower learning rates."
    ties = sum(cell.accuracy == best.accuracy for cell in rest)
    story = f"{ties + 1} of them tie for first place." if ties else f"{best.name} did best."
    if sweep.is_partial:
        return f"It was cancelled, so not all have had the same runs. So far, {story}"
    return verdict(sweep) or story + " With 3 or more seeds, you learn if that is luck." * (
        not ties
    )


def _row(cells: list[str], run: Run, colour: str | None) -> dict[str, Any]:
    return {"cells": cells, "colour": colour, "link": link_to(run.plan.settings)}


def _note(cell: Cell) -> str:
    if cell.accuracy is not None:
        return f"{cell.accuracy:.2%}"
    return "diverged" if cell.diverged else "…" if any(run.step for run in cell.runs) else ""


def _spread(cell: Cell) -> str:
    scores = cell.accuracies
    return f"{min(scores):.2%} to {max(scores):.2%}" if len(scores) > 1 else MISSING
