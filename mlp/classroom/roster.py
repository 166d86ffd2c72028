"""The students, and the passes that browsers hold in a cookie. Only a pass's hash is stored."""

import hashlib
import secrets
import threading
import unicodedata
from collections import Counter
from typing import NamedTuple

from mlp.errors import LabError
from mlp.runs.database import transaction

MOST_STUDENTS = 300
LONGEST_NICKNAME = 24


class Student(NamedTuple):
    id: str  # the owner of their runs
    seat: int
    nickname: str


class Roster:
    """Its two dictionaries are replaced, never changed, so they can be read without the lock."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self.students: dict[str, Student] = {}
        self._owners: dict[str, str] = {}
        self.revocations = Counter[str]()
        self._reload()

    def owner_of(self, token: str) -> str | None:
        return self._owners.get(_hashed(token))

    def add(self, nickname: str) -> Student:
        with self._lock:
            if len(self.students) >= MOST_STUDENTS:
                raise LabError(f"The class is full: it has {MOST_STUDENTS} students.")
            seat = 1 + max((student.seat for student in self.students.values()), default=0)
            student = Student(f"student-{secrets.token_hex(8)}", seat, self._unique(nickname))
            self._write("INSERT INTO students VALUES (?, ?, ?)", *student)
            return student

    def rename(self, student: str, nickname: str) -> None:
        with self._lock:
            nickname = self._unique(nickname, but=student)
            self._write("UPDATE students SET nickname = ? WHERE id = ?", nickname, student)

    def remove(self, student: str) -> None:
        self.revoke_passes(student)
        self._write("DELETE FROM students WHERE id = ?", student)

    def issue_pass(self, owner: str) -> str:
        token = secrets.token_urlsafe(32)
        self._write("INSERT INTO passes VALUES (?, ?)", _hashed(token), owner)
        return token

    def revoke_passes(self, owner: str, but: str = "") -> None:
        self._write("DELETE FROM passes WHERE owner = ? AND hash != ?", owner, _hashed(but))
        self.revocations[owner] += 1

    def _unique(self, typed: str, but: str = "") -> str:
        # Without control characters, which could hide a name or turn a line of text round.
        shown = (c for c in unicodedata.normalize("NFC", typed) if c.isprintable() or c.isspace())
        nickname = " ".join("".join(shown).split())
        if not 1 <= len(nickname) <= LONGEST_NICKNAME:
            raise LabError(f"Give a nickname of 1 to {LONGEST_NICKNAME} characters.")
        others = (student for student in self.students.values() if student.id != but)
        if any(student.nickname.casefold() == nickname.casefold() for student in others):
            raise LabError(
                "Someone has that nickname. If it was you, ask your teacher for a rejoin code."
            )
        return nickname

    def _write(self, statement: str, *values: object) -> None:
        with self._lock:
            with transaction() as database:
                database.execute(statement, values)
            self._reload()

    def _reload(self) -> None:
        with transaction() as database:
            students = database.execute("SELECT * FROM students ORDER BY seat").fetchall()
            self._owners = dict(database.execute("SELECT hash, owner FROM passes"))
        self.students = {row[0]: Student(*row) for row in students}


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
