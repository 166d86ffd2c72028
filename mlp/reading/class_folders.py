"""Works out each picture's class, and its part of the data set, from the folders that it is in."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from mlp.data.idx_files import File
from mlp.data.pictures import TEST, TRAIN, VALIDATION

PARTS = {"train": TRAIN, "val": VALIDATION, "test": TEST}
PART_NAME = re.compile(r"(?:.*[-_ ])?(train|val|test)(?:ing|id|idation)?[-_ ]?(?:set|data)?", re.I)

Placed = tuple[list[str], File]  # the folders above a file, outermost first


class Labelled(NamedTuple):
    file: File
    label: str
    part: int


def labelled(files: Sequence[File]) -> list[Labelled]:
    """Those that are in a class folder, however deep in it."""
    # A Mac stores an accent apart from its letter.
    placed = _unwrapped([(unicodedata.normalize("NFC", f.name).split("/")[:-1], f) for f in files])
    parts = {
        name: PARTS[match[1].lower()]
        for name in sorted({folders[0] for folders, _ in placed})
        if (match := PART_NAME.fullmatch(name))
    }
    if TRAIN not in parts.values() or len(parts) == 1:  # by itself, "train" is a kind of vehicle
        return [Labelled(file, folders[0], TRAIN) for folders, file in placed]
    return [
        Labelled(file, folders[0], part)
        for name, part in parts.items()
        for folders, file in _unwrapped([each for each in placed if each[0][0] == name], name)
    ]


def _unwrapped(placed: list[Placed], wrapper: str | None = None) -> list[Placed]:
    """Without the folders that wrap everything, and the files that lie loose in them.

    A lone folder of pictures is a class, unless it is known to be a `wrapper`.
    """
    while True:
        placed = [(folders, file) for folders, file in placed if folders]
        names = {folders[0] for folders, _ in placed}
        is_deep = any(len(folders) > 1 for folders, _ in placed)
        if names != {wrapper} and (len(names) != 1 or not is_deep):
            return placed
        placed = [(folders[1:], file) for folders, file in placed]


def in_natural_order(names: set[str]) -> list[str]:
    """2 comes before 10."""
    return sorted(names, key=lambda n: (re.sub(r"\d+", lambda m: m[0].zfill(12), n.casefold()), n))
