"""Pages from files: a picture is one, and a .jsonl file has a drawing on each line."""

import json
from collections.abc import Iterator
from pathlib import Path

from mlp.errors import LabError
from mlp.reading.page import Page
from mlp.reading.picture_files import refuse_if_too_large
from mlp.reading.reader import Reader, Reading
from mlp.reading.strokes import page_of_strokes


def read_file(reader: Reader, path: Path) -> Iterator[tuple[int | None, Reading | LabError]]:
    """Each reading, or why there is none, with its line number if it is a drawing."""
    try:
        if path.suffix.lower() != ".jsonl":
            yield None, read_picture_file(reader, path)
            return
        lines = enumerate(_content(path).splitlines(), start=1)
        drawings = [(number, line) for number, line in lines if line.strip()]
        if not drawings:
            raise LabError("The file is empty.")
    except LabError as error:
        yield None, error
        return
    for number, line in drawings:
        try:
            yield number, reader.read(_page_of_line(line))
        except LabError as error:
            yield number, error


def read_picture_file(reader: Reader, path: Path) -> Reading:
    return reader.read_picture(_content(path))


def _page_of_line(line: bytes) -> Page:
    try:
        strokes = json.loads(line)["strokes"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise LabError('The line is not a JSON object with "strokes", in UTF-8.') from None
    return page_of_strokes(strokes)


def _content(path: Path) -> bytes:
    try:
        refuse_if_too_large(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise LabError(f"{error.strerror}.") from None
