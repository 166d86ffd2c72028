"""The lessons on offer: those that ship, then those in the teacher's folder."""

import os
from functools import lru_cache
from pathlib import Path

from mlp.errors import LabError
from mlp.lessons.lesson import Lesson, read_lesson

SHIPPED = Path(__file__).with_name("shipped")
FOLDER_VARIABLE = "MLP_LAB_LESSONS"


def load_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by id, and what is wrong with each faulty file. Edits show at once."""
    lessons, faults = {}, []
    added = os.environ.get(FOLDER_VARIABLE)
    for folder in [SHIPPED, Path(added)] if added else [SHIPPED]:
        for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]")):
            try:
                lessons[path.stem] = _read(path, path.exists() and path.stat().st_mtime_ns)
            except LabError as error:
                faults.append(str(error))
    return lessons, faults


@lru_cache(maxsize=256)
def _read(path: Path, modified: int) -> Lesson:
    return read_lesson(path)
