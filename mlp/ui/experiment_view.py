"""A lesson's experiment: its runs, side by side."""

from functools import lru_cache
from typing import Any

from mlp.errors import LabError
from mlp.figures import colours
from mlp.figures.comparisons import overlay_figure
from mlp.figures.plane import plane, regions_picture, trace_over_plane
from mlp.lessons.lesson import Lesson
from mlp.lessons.library import load_lessons
from mlp.lessons.measures import MEASURES, Results
from mlp.runs.lab import Lab, Trial
from mlp.runs.run import Run
from mlp.runs.sweeps import RUN
from mlp.training.presets import link_to
from mlp.ui.run_frames import Differences


def start_experiment(lab: Lab, owner: str, lesson: Lesson) -> None:
    lab.start_together(owner, f"lesson {lesson.id}", _trials(lesson))


def experiment_runs(lab: Lab, owner: str, lesson: Lesson) -> tuple[Run, ...]:
    """None, if the lesson's file has been edited since they were started."""
    runs = tuple(lab.runs(owner, f"lesson {lesson.id}"))[-len(lesson.trials) :]
    return runs if [(run.label.trial, run.plan.settings) for run in runs] == _trials(lesson) else ()


def _trials(lesson: Lesson) -> list[Trial]:
    return [({RUN: title}, settings) for title, settings in lesson.trials.values()]


def experiment_state(runs: tuple[Run, ...]) -> str:
    return f"{runs[0].id} {any(run.is_active for run in runs)}" if runs else "not run"


def results_of(lesson: Lesson, runs: tuple[Run, ...]) -> Results | None:
    if not runs or any(run.is_active or run.failure for run in runs):
        return None
    return _measured(lesson, runs)


@lru_cache(maxsize=16)
def _measured(lesson: Lesson, runs: tuple[Run, ...]) -> Results:
    named = zip(lesson.trials, runs, strict=True)
    return lesson.measure({name: model for name, run in named if (model := run.model())})


class ExperimentView:
    def __init__(self, lab: Lab, owner: str) -> None:
        self._lab, self._owner = lab, owner
        self._differences = Differences()

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        lesson = load_lessons()[0].get(str(request.get("lesson")))
        if lesson is None:
            raise LabError("There is no such lesson.")
        runs = experiment_runs(self._lab, self._owner, lesson)
        results = results_of(lesson, runs)
        rows = [
            {
                "colour": colour,
                "cells": [run.label.trial[RUN], *_cells(lesson, name, run, results)],
                "link": link_to(run.plan.settings),
            }
            for name, run, colour in zip(lesson.trials, runs, colours.SERIES, strict=False)
        ]
        on_plane = [(run, run.model()) for run in runs if run.plan.settings.has_points]
        return self._differences.news(
            {
                "state": experiment_state(runs),
                "chart": overlay_figure(
                    [(run.label.trial[RUN], (run.plan, run.history)) for run in runs], lesson.chart
                ),
                "columns": ["", *(MEASURES[name].label for name in lesson.columns)],
                "rows": rows,
                "maps": [
                    {
                        "name": run.label.trial[RUN],
                        "svg": plane(
                            regions_picture(trace_over_plane(model)), model.settings.dataset()
                        ),
                    }
                    for run, model in on_plane
                    if model
                ],
            }
        )


def _cells(lesson: Lesson, name: str, run: Run, results: Results | None) -> list[str]:
    if results:
        return [MEASURES[column].show(results[name, column]) for column in lesson.columns]
    progress = f"{run.step / run.plan.total_steps:.0%} done" if run.is_active else "finished"
    return [run.failure or progress]
