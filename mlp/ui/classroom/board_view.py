"""The teacher's live charts: everyone's runs, the pooled experiment, and a lesson's guesses."""

from statistics import mode
from typing import Any

from mlp.classroom.guesses import tally
from mlp.classroom.room import Room
from mlp.classroom.standings import Standing, pooled_runs, standings
from mlp.figures import colours
from mlp.figures.classroom import Dot, pool_figure, tally_figure
from mlp.figures.comparisons import overlay_figure
from mlp.lessons.library import load_lessons
from mlp.runs.run import Run, Status
from mlp.training.history import History
from mlp.training.settings import SETTINGS, data_name
from mlp.ui import wording
from mlp.ui.run_frames import MISSING, Differences, run_findings

MOST_POINTS = 40  # of each curve

Frame = dict[str, Any]


class BoardView:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._differences = Differences()

    def answer(self, request: dict[str, Any]) -> Frame:
        make = {"pool": _pool, "guesses": _guesses}.get(str(request.get("show")), _everyone)
        return self._differences.news(make(self._room))


def _everyone(room: Room) -> Frame:
    ranked = standings(room)
    curves, rows, stuck, reveals_test = [], [], 0, room.rules.reveals_test
    usual_data = mode([each.latest.plan.settings.data for each in ranked if each.latest] or [""])
    for place, (student, run, best, is_training) in enumerate(ranked, start=1):
        name, trouble = room.name_of(student), _trouble(run)
        stuck += bool(trouble)
        if run and run.plan.settings.data == usual_data:
            curves.append((student.seat, name, (run.plan, _thinned(run.history))))
        is_sweeping = is_training and not (run and run.needs_slice)
        test = best and best.progress and best.progress.test
        cells = [
            f"{place}. {name}" if best is not None else name,
            wording.shape(run.plan.settings) if run else MISSING,
            trouble
            or ("in a sweep" if is_sweeping else _activity(run, room.present[student.id] > 0)),
            MISSING if best is None else f"{best.accuracy:.2%}",
            *[f"{test.accuracy:.2%}" if test else MISSING] * reveals_test,
        ]
        link = run and [student.id, run.id]
        colour = colours.series(student.seat - 1)
        rows.append({"cells": cells, "colour": colour, "link": link, "trouble": bool(trouble)})
    curves.sort()
    chart = overlay_figure([(name, curve) for _, name, curve in curves], "accuracy")
    for trace, (seat, _, _) in zip(chart["data"], curves, strict=True):
        trace["line"]["color"] = colours.series(seat - 1)
    return {
        "chart": chart,
        "columns": ["Student", "Latest network", "Now", "Best", *["Its test"] * reveals_test],
        "rows": rows,
        "story": _headcount(room, ranked, stuck),
    }


def _headcount(room: Room, ranked: list[Standing], stuck: int) -> str:
    if not ranked:
        return "Nobody has joined yet."
    here = sum(room.present[each.student.id] > 0 for each in ranked)
    training = sum(each.is_training for each in ranked)
    data = data_name(room.rules.settings.data, ranked[0].student.id)
    return (
        f"{here} of {len(ranked)} here, {training} training, {stuck} stuck. "
        f"Ranked by best validation accuracy on {data}."
    )


def _trouble(run: Run | None) -> str:
    if run and run.failure:
        return "Failed"
    return ", ".join(each["name"].rstrip(".") for each in run_findings(run)) if run else ""


def _activity(run: Run | None, is_here: bool) -> str:
    if run and run.status is Status.TRAINING:
        return f"{run.step / run.plan.total_steps:.0%} done" if run.progress else "waiting"
    if not is_here:
        return "away"
    return wording.outcome(run) if run else "not started"


def _thinned(history: History) -> History:
    points = history.points
    return History((*points[: -1 : 1 + len(points) // MOST_POINTS], *points[-1:]))


def _pool(room: Room) -> Frame:
    setting, entries = room.rules.pooled or "lr", pooled_runs(room)
    label = "Hidden neurons" if setting == "hidden" else SETTINGS[setting].label
    dots, rows = [], []
    for student, value, run in sorted(entries, key=lambda entry: float(entry[1])):
        name = room.name_of(student)
        if run and run.history.points:
            so_far = run.history.points[-1].validation.accuracy
            dots.append(
                Dot(
                    name, float(value), so_far if run.is_active else run.accuracy, not run.is_active
                )
            )
        result = _activity(run, is_here=run is not None or room.present[student.id] > 0)
        rows.append({"cells": [name, value, result], "link": run and [student.id, run.id]})
    finished = sum(dot.is_final for dot in dots)
    story = f"{finished} of {len(entries)} results are in. Everyone has the same settings but one."
    return {
        "chart": pool_figure(dots, [float(value) for _, value, _ in entries], label),
        "columns": ["Student", label, "Validation accuracy"],
        "rows": rows,
        "story": story
        if room.rules.pooled
        else "Each student gets their own value, and trains once.",
    }


def _guesses(room: Room) -> Frame:
    lessons = load_lessons()[0]
    lesson = lessons.get(room.rules.tallied) or next(iter(lessons.values()))
    counts = tally(lesson.id)
    answered = sum(counts[choice] for choice in lesson.choices)
    return {
        "chart": tally_figure({choice: counts[choice] for choice in lesson.choices}),
        "columns": [],
        "rows": [],
        "story": f"{lesson.question} ({answered} of {len(room.roster.students)} have guessed)",
    }
