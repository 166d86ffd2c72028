"""How each student is doing, for the board and the results file."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mlp.classroom.room import Room
from mlp.classroom.roster import Student
from mlp.runs.run import Run
from mlp.spreadsheets import csv_bytes
from mlp.training.presets import settings_of_link
from mlp.training.progress import Ending
from mlp.training.settings import SETTINGS, data_name


class Standing(NamedTuple):
    student: Student
    latest: Run | None
    best: Run | None
    is_training: bool


def standings(room: Room) -> list[Standing]:
    """Best first, by validation accuracy."""
    data, found = room.rules.settings.data, []
    for student in room.roster.students.values():
        runs = room.lab.runs(student.id)
        watched = [run for run in runs if run.label.page in ("train", "playground")]
        best = max((run for run in watched if _counts(run, data)), key=_accuracy, default=None)
        is_training = any(run.needs_slice for run in runs)
        found.append(Standing(student, watched[-1] if watched else None, best, is_training))
    return sorted(found, key=lambda each: _accuracy(each.best), reverse=True)


def pooled_runs(room: Room) -> list[tuple[Student, str, Run | None]]:
    """Each student's value, with a whole run of it if they have one, or else one in progress."""
    rules, found = room.rules, []
    for student in room.roster.students.values():
        if value := rules.pool_values.get(student.id):
            wanted = settings_of_link(rules.pool_base | {rules.pooled: value})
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


def _counts(run: Run, data: str) -> bool:
    """On the class's data, within today's locks, and not from weights that could be anyone's."""
    settings = run.plan.settings
    rates = [replace(settings, lr=change.lr) for change in run.plan.changes]
    if run.accuracy is None or settings.data != data or run.label.is_borrowed:
        return False
    goes_on = run.plan.has_head_start and not run.plan.first_step and run.allowance.locks(settings)
    return not (goes_on or any(map(run.allowance.broken_locks, [settings, *rates])))


def _accuracy(run: Run | None) -> float:
    return -1 if run is None or run.accuracy is None else run.accuracy


def _is_plain(run: Run) -> bool:
    is_cut_short = run.failure or (run.progress and run.progress.ending is Ending.STOPPED)
    return run.plan.follows_settings and not is_cut_short
