"""How each student is doing, for the board and the results file."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from mlp.classroom.room import Room
from mlp.classroom.roster import Student
from mlp.runs.run import Run
from mlp.spreadsheets import csv_bytes
from mlp.training.presets import adjust
from mlp.training.progress import Ending
from mlp.training.settings import SETTINGS, data_name


class Standing(NamedTuple):
    student: Student
    latest: Run | None
    best: float | None  # validation accuracy


def standings(room: Room) -> list[Standing]:
    """Best first. Only runs on the class's data count, and only if they started from nothing."""
    handout, found = room.rules.settings, []
    for student in room.roster.students.values():
        runs = room.lab.runs(student.id, "playground" if handout.has_points else "train")
        fair = [r for r in runs if r.plan.settings.data == handout.data and _is_own_work(r, runs)]
        best = max((run.accuracy for run in fair if run.accuracy is not None), default=None)
        found.append(Standing(student, runs[-1] if runs else None, best))
    return sorted(found, key=lambda each: -1 if each.best is None else each.best, reverse=True)


def pooled_runs(room: Room) -> list[tuple[Student, str, Run | None]]:
    """Each student's value, with a whole run of it if they have one, or else one in progress."""
    rules, found = room.rules, []
    for student in room.roster.students.values():
        if value := rules.pool_values.get(student.id):
            wanted = adjust(rules.settings, {rules.pooled: value})
            runs = [
                r for r in room.lab.runs(student.id) if r.plan.settings == wanted and _is_plain(r)
            ]
            found.append((student, value, min(runs, key=lambda r: r.is_active, default=None)))
    return found


def results_csv(room: Room) -> bytes:
    header = ["student", "page", "run", "started", "ending", "validation_accuracy", "test_accuracy"]
    return csv_bytes([*header, "seconds", *SETTINGS], _result_rows(room))


def _result_rows(room: Room) -> Iterator[list[object]]:
    for student in room.roster.students.values():
        runs = room.lab.runs(student.id)
        if not runs:
            yield [student.nickname, *[""] * (7 + len(SETTINGS))]
        for run in runs:
            progress, settings = run.progress, run.plan.settings
            named = {"data": data_name(settings.data, student.id)}
            named["hidden"] = settings.text("hidden").replace(",", " ")  # or it becomes a number
            yield [
                student.nickname,
                run.label.page.split()[0],
                run.label.name or run.label.number,
                time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(run.label.created)),
                str((progress and progress.ending) or run.status),
                "" if run.accuracy is None else run.accuracy,
                progress.test.accuracy if progress and progress.test else "",
                round(progress.seconds, 2) if progress else "",
                *(named.get(name) or settings.text(name) for name in SETTINGS),
            ]


def _is_own_work(run: Run, runs: list[Run]) -> bool:
    """Not descended from an uploaded model, whose weights could be anyone's."""
    by_id = {each.id: each for each in runs}
    while run.label.parent in by_id:
        run = by_id[run.label.parent]
    return not run.label.parent


def _is_plain(run: Run) -> bool:
    is_cut_short = run.failure or (run.progress and run.progress.ending is Ending.STOPPED)
    return run.plan.follows_settings and not is_cut_short
