"""The class as it is now, and the teacher's commands."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from mlp.classroom import pool
from mlp.classroom.roster import Roster, Student
from mlp.classroom.rules import Link, Rules, read_rules, write_rules
from mlp.data import library
from mlp.runs import database
from mlp.runs.allowance import Allowance
from mlp.runs.lab import Lab
from mlp.runs.label import Detail
from mlp.storage import CLASS_OWNER, LOCAL_OWNER
from mlp.training.presets import adjust, link_to
from mlp.training.settings import SETTINGS, Settings, data_name

MOST_MESSAGE_BYTES = 30 * 10**6
STUDENT = Allowance(
    parameters=2_000_000,
    step_operations=10**9,  # so that no turn is long
    threads=1,
    sweep_runs=15,
    saved_bytes=100 * 10**6,
    unsaved_runs=10,
    data_bytes=30 * 10**6,
    upload_bytes=10 * 10**6,
    photo_bytes=20 * 10**6,
    detail=Detail.BRIEF,
    saved_on_request=(),
    seconds_between_pictures=1.5,
)


class Room:
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.roster = Roster()
        self.rules = read_rules()
        self.present = Counter[str]()  # each student's open pages
        self._lock = threading.RLock()
        self._watchers: list[Callable[[], object]] = []
        # The last summons that reached each student, so that a reload does not repeat it.
        self.obeyed = Counter(dict.fromkeys(self.roster.students, self.rules.summons))
        self._apply()

    def owner_of(self, token: str) -> str | None:
        owner = self.roster.owner_of(token)
        return None if self.rules.has_ended and owner != LOCAL_OWNER else owner

    def name_of(self, student: Student) -> str:
        return f"Student {student.seat}" if self.rules.hides_names else student.nickname

    def handout_for(self, student: str) -> Settings:
        rules = self.rules
        if rules.is_pooling and student in rules.pool_values:
            return adjust(rules.settings, {rules.pooled: rules.pool_values[student]})
        return rules.settings

    def change(self, **changes: Any) -> None:
        with self._lock:
            write_rules(rules := replace(self.rules, **changes))
            self.rules = rules
            self._apply()

    def send_everyone(self, page: str, lesson: str = "", **changes: Any) -> None:
        with self._lock:
            changes = {"brings_handout": False, "tallied": lesson or self.rules.tallied} | changes
            self.change(summons=self.rules.summons + 1, page=page, lesson=lesson, **changes)

    def hand_out(self, settings: Settings, locked: Sequence[str]) -> None:
        self._send_to_train(self._for_the_class(settings), locked=list(locked), is_pooling=False)

    def start_pool(self, setting: str) -> None:
        """On the handout's settings."""
        with self._lock:
            if setting == "hidden":
                STUDENT.check(adjust(self.rules.settings, {setting: pool.WIDEST}))
            values: dict[str, str] = {}
            for student in self.roster.students:
                values[student] = pool.next_value(setting, self.rules.settings, values.values())
            pooling = {"pooled": setting, "pool_values": values, "is_pooling": True}
            self._send_to_train(
                self.rules.handout, projected="pool", pool_base=self.rules.handout, **pooling
            )

    def enrol(self, nickname: str) -> Student:
        with self._lock:
            student, rules = self.roster.add(nickname), self.rules
            values = dict(rules.pool_values)
            if rules.is_pooling:
                values[student.id] = pool.next_value(rules.pooled, rules.settings, values.values())
            self.change(pool_values=values)
            return student

    def rename(self, student: str, nickname: str) -> None:
        self.roster.rename(student, nickname)
        self.announce()

    def remove(self, student: str) -> None:
        """With all their work."""
        self.roster.remove(student)
        self.change(pool_values={s: v for s, v in self.rules.pool_values.items() if s != student})
        self._erase_work(student)
        self.forget_fine_tuning()

    def forget_fine_tuning(self) -> None:
        """When a drawing that it may have learnt from is removed."""
        self.lab.delete(self.lab.runs(CLASS_OWNER, "draw"))

    def end(self) -> None:
        """Nobody can get in until it is reopened, but nothing is erased."""
        self.change(has_ended=True, projected="join")

    def erase(self, teachers_token: str) -> None:
        """All but the teacher's own work. Only the browser with this token stays signed in."""
        self.end()
        for student in self.roster.students:
            self.roster.remove(student)
            self._erase_work(student)
        self._erase_work(CLASS_OWNER)
        self.roster.revoke_passes(LOCAL_OWNER, but=teachers_token)
        with self._lock:
            self.rules = Rules()
            self.obeyed.clear()
            self.change()

    @contextmanager
    def watching(self, watcher: Callable[[], object], visitor: str | None) -> Iterator[None]:
        """Call `watcher`, from any thread, whenever anything but a run changes.

        Meanwhile the `visitor` counts as present.
        """
        self._watchers.append(watcher)
        self._count(visitor, 1)
        try:
            yield
        finally:
            self._watchers.remove(watcher)
            self._count(visitor, -1)

    def announce(self) -> None:
        for watcher in list(self._watchers):
            watcher()

    def _count(self, visitor: str | None, pages: int) -> None:
        if visitor:
            self.present[visitor] += pages
            self.announce()

    def _send_to_train(self, handout: Link, **changes: Any) -> None:
        page = "playground" if handout["preset"] == "playground" else "train"
        self.send_everyone(page, handout=handout, brings_handout=True, **changes)

    def _for_the_class(self, settings: Settings) -> Link:
        STUDENT.check(settings)
        if library.ID.fullmatch(settings.data):  # a copy, since the teacher's own is private
            name = data_name(settings.data, LOCAL_OWNER)
            settings = replace(
                settings, data=library.add_data(CLASS_OWNER, name, settings.dataset())
            )
        return link_to(settings)

    def _erase_work(self, owner: str) -> None:
        self.lab.delete(self.lab.runs(owner))
        for entry in library.stored_data(owner):
            if entry.owner == owner:
                library.delete_data(owner, entry.id)
        database.erase_rows(owner)
        self.announce()

    def _apply(self) -> None:
        """The lab enforces the rules, so they hold whichever way a run is asked for."""
        rules = self.rules
        is_held = rules.is_paused or rules.has_ended
        student = replace(STUDENT, sees_test=rules.reveals_test, is_held=is_held)
        shared = Allowance(detail=Detail.BRIEF, sees_test=rules.reveals_test)
        allowances = {LOCAL_OWNER: Allowance(photo_bytes=MOST_MESSAGE_BYTES), CLASS_OWNER: shared}
        handout = rules.settings
        for each in self.roster.students:
            given = self.handout_for(each) if rules.is_pooling else handout
            locked = tuple(SETTINGS if rules.is_pooling else rules.locked)
            allowances[each] = replace(student, given=given, locked=locked)
        self.lab.set_allowances(lambda owner: allowances.get(owner, student))
        self.announce()
