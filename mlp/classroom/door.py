"""Turns a code or the teacher's key into a pass, and slows down guessing."""

import math
import re
import secrets
import threading
import time

from cachetools import TTLCache

from mlp.classroom.room import Room
from mlp.classroom.rules import new_code
from mlp.errors import LabError
from mlp.storage import LOCAL_OWNER

WRONG_GUESSES_A_MINUTE = 20  # from one address; a whole class may share one
REJOIN_CODE_LENGTH = 8
REJOIN_MINUTES = 15


class TooManyGuessesError(LabError):
    pass


class Door:
    def __init__(self, room: Room) -> None:
        self._room = room
        self.teacher_key = secrets.token_urlsafe(24)  # new at every start
        self._lock = threading.Lock()
        self._wrong: TTLCache[str, list[float]] = TTLCache(100_000, ttl=60)
        self._rejoining: TTLCache[str, str] = TTLCache(math.inf, ttl=60 * REJOIN_MINUTES)

    def admit_teacher(self, address: str, key: str) -> str:
        """The key is too long to guess, so others' wrong codes never keep the teacher out."""
        if _same(key, self.teacher_key):
            return self._room.roster.issue_pass(LOCAL_OWNER)
        with self._lock:
            self._check_rate(address)
            raise self._wrong_guess(address, "That link is out of date. Use the one just printed.")

    def admit_student(self, address: str, code: str, nickname: str) -> str:
        """With the class code, as a new student. With a rejoin code, as the one that it is for."""
        code, roster, rules = (
            re.sub(r"[\s-]", "", code).upper(),
            self._room.roster,
            self._room.rules,
        )
        with self._lock:
            self._check_rate(address)
            if rules.has_ended:
                raise LabError("This class has ended.")
            if (student := self._rejoining.pop(code, "")) in roster.students:
                roster.revoke_passes(student)
                self._room.announce()
                return roster.issue_pass(student)
            if not _same(code, rules.code):
                raise self._wrong_guess(address, "That is not this class's code.")
        if not rules.is_open:
            raise LabError("Joining is closed. Ask your teacher to open it.")
        return roster.issue_pass(self._room.enrol(nickname).id)

    def rejoin_code(self, student: str) -> str:
        """It works once, and signs out the student's other browsers."""
        with self._lock:
            self._rejoining[code := new_code(REJOIN_CODE_LENGTH)] = student
        return code

    def _recent(self, address: str) -> list[float]:
        return [when for when in self._wrong.get(address, ()) if when > time.monotonic() - 60]

    def _check_rate(self, address: str) -> None:
        if len(self._recent(address)) >= WRONG_GUESSES_A_MINUTE:
            raise TooManyGuessesError("Too many wrong codes. Wait a minute, and try again.")

    def _wrong_guess(self, address: str, message: str) -> LabError:
        self._wrong[address] = [*self._recent(address), time.monotonic()]
        return LabError(message)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
