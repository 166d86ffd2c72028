"""The SQLite database in the user's data folder."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from mlp.errors import LabError
from mlp.storage import data_folder, make_folder

# The format's version is the number of these that have been applied.
MIGRATIONS = (
    """CREATE TABLE corrections (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        owner TEXT NOT NULL,
        label INTEGER NOT NULL CHECK (label BETWEEN 0 AND 9),
        pixels BLOB NOT NULL CHECK (length(pixels) = 784),
        UNIQUE (owner, pixels)
    )""",
    """CREATE TABLE runs (
        id TEXT PRIMARY KEY,
        owner TEXT NOT NULL,
        label TEXT NOT NULL,
        plan TEXT NOT NULL,
        has_weights INTEGER NOT NULL
    )""",
    """CREATE TABLE sketches (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        owner TEXT NOT NULL,
        name TEXT NOT NULL,
        pixels BLOB NOT NULL CHECK (length(pixels) = 784)
    )""",
    "CREATE TABLE class (id INTEGER PRIMARY KEY CHECK (id = 1), rules TEXT NOT NULL)",
    "CREATE TABLE students (id TEXT PRIMARY KEY, seat INTEGER NOT NULL, nickname TEXT NOT NULL)",
    "CREATE TABLE passes (hash TEXT PRIMARY KEY, owner TEXT NOT NULL)",
    """CREATE TABLE guesses (
        owner TEXT NOT NULL,
        lesson TEXT NOT NULL,
        choice TEXT,
        is_final INTEGER NOT NULL,
        PRIMARY KEY (owner, lesson)
    )""",
    """CREATE TABLE handwriting (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        owner TEXT NOT NULL,
        label INTEGER NOT NULL CHECK (label BETWEEN 0 AND 9),
        is_approved INTEGER NOT NULL,
        pixels BLOB NOT NULL CHECK (length(pixels) = 784)
    )""",
)
OWNED_TABLES = ("corrections", "runs", "sketches", "passes", "guesses", "handwriting")

_one_at_a_time = threading.RLock()  # SQLite's own waiting is by sleeping, and gives up in a crowd


class Claim:
    """On the data folder. The system drops it if the process is killed."""

    def __init__(self) -> None:
        self._lock = FileLock(data_folder() / "lab.lock", blocking=False, thread_local=False)

    def take(self) -> bool:
        """Whether no other app is using the folder. If so, its half-written files are removed."""
        make_folder(data_folder())
        try:
            self._lock.acquire()
            for partial in data_folder().glob("runs/*/.*.partial"):
                partial.unlink()
        except OSError:
            return False
        return True

    def release(self) -> None:
        self._lock.release()


def set_aside_if_damaged() -> list[str]:
    """So that a new database can be made. Returns what to tell the user."""
    path = _path()
    try:
        with closing(sqlite3.connect(path)) as database:
            if database.execute("PRAGMA quick_check").fetchone() == ("ok",):
                return []
    except sqlite3.OperationalError:  # it is locked or unreadable, which may pass
        return []
    except sqlite3.DatabaseError:
        pass
    aside = path.with_name(f"damaged-{time.strftime('%Y%m%d-%H%M%S')}.sqlite")
    try:
        path.rename(aside)
    except OSError as error:
        raise LabError(f"{path} is damaged, and cannot be moved: {error.strerror}.") from None
    return [
        f"{path} was damaged, and is now {aside.name}. Runs were recovered from their own files. "
        "Corrections, drawings and any class could not be."
    ]


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    path = _path()
    try:
        make_folder(path.parent)
        with _one_at_a_time, closing(sqlite3.connect(path)) as database, database:
            database.execute("PRAGMA secure_delete = ON")  # what is erased is overwritten
            database.execute("BEGIN IMMEDIATE")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > len(MIGRATIONS):
                raise LabError(f"{path} was written by a newer MLP Lab.")
            for number, migration in enumerate(MIGRATIONS[version:], start=version + 1):
                database.execute(migration)
                database.execute(f"PRAGMA user_version = {number}")
            yield database
    except (sqlite3.Error, OSError) as error:
        raise LabError(f"Cannot use {path}: {error}.") from None


def erase_rows(owner: str) -> None:
    with transaction() as database:
        for table in OWNED_TABLES:
            database.execute(f"DELETE FROM {table} WHERE owner = ?", (owner,))


def _path() -> Path:
    return data_folder() / "lab.sqlite"
