"""The SQLite database in the user's data folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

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
)


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    path = data_folder() / "lab.sqlite"
    try:
        make_folder(path.parent)
        with closing(sqlite3.connect(path)) as database, database:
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
