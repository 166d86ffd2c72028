"""Data sets from a user's pictures: a ZIP, a folder, or drawings on the canvas."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import torch

from mlp.data.dataset import Dataset, Kind, Split
from mlp.data.framing import Mark, Pixels, frame
from mlp.data.idx import dataset_of_idx, files_in, is_idx
from mlp.data.idx_files import File
from mlp.data.mnist import PIXELS
from mlp.data.pictures import TRAIN, picture_dataset
from mlp.data.splitting import FEWEST_EXAMPLES, FEWEST_OF_A_CLASS, split_rows
from mlp.errors import LabError
from mlp.reading.archives import MOST_ZIP_BYTES, files_in_zip
from mlp.reading.class_folders import Labelled, in_natural_order, labelled
from mlp.reading.picture_files import SUFFIXES, refuse_if_too_large
from mlp.reading.preparation import Look, look_at, preparation_for
from mlp.reading.strokes import page_of_strokes

__all__ = ["MOST_ZIP_BYTES", "drawn_dataset", "folder_dataset", "framed_drawing", "zip_dataset"]

SAMPLE = 30
MOST_NAMED = 5

Report = Callable[[float], None]  # is given the share of the pictures that have been read


def zip_dataset(content: bytes | Path, report: Report | None = None) -> Dataset:
    with files_in_zip(content) as files:
        return _dataset(files, report)


def folder_dataset(folder: Path, report: Report | None = None) -> Dataset:
    return _dataset(files_in(folder), report)


def framed_drawing(strokes: Any) -> Pixels:
    """All the strokes as one symbol."""
    if marks := page_of_strokes(strokes).marks:
        return frame(Mark.joining(marks))
    raise LabError("Draw something first.")


def drawn_dataset(drawings: Mapping[str, Sequence[Pixels]]) -> Dataset:
    if len(drawings) < 2:
        raise LabError("Name and draw at least two classes.")
    if not all(name.strip() for name in drawings):
        raise LabError("Every class needs a name.")
    counts = {name: len({p.tobytes() for p in own}) for name, own in drawings.items()}
    least = FEWEST_OF_A_CLASS
    if short := [f"{least - n} more of “{name}”" for name, n in counts.items() if n < least]:
        raise LabError(f"Each class needs {least} different drawings: draw {', '.join(short)}.")
    if (more := FEWEST_EXAMPLES - sum(counts.values())) > 0:
        raise LabError(
            f"It takes {FEWEST_EXAMPLES} drawings in all: draw {more} more, "
            f"starting with “{min(counts, key=counts.__getitem__)}”."
        )
    pictures = [picture for own in drawings.values() for picture in own]
    labels = [name for name, own in drawings.items() for _ in own]
    examples = _examples(pictures, labels, list(drawings))
    return picture_dataset(examples, np.full(len(labels), TRAIN), list(drawings), Kind.DRAWINGS)


def _dataset(source: Iterable[File], report: Report | None) -> Dataset:
    files = sorted(source, key=lambda file: file.name)
    if any(map(is_idx, files)):
        return dataset_of_idx(files)
    pictures = [file for file in files if file.name.lower().endswith(SUFFIXES)]
    if not pictures:
        raise LabError(
            "There are no PNG, JPEG, WebP, HEIC, BMP, GIF or TIFF pictures, or IDX files."
        )
    entries = labelled(pictures)
    if not entries:
        raise LabError("The pictures are not in class folders. Make one folder for each class.")
    _check_before_decoding(entries)

    preparation = preparation_for(_sample(entries))
    kept, pixels, unreadable = [], [], dict[str, list[File]]()
    for number, entry in enumerate(entries):
        try:
            pixels.append(preparation.prepare(_content(entry.file)))
            kept.append(entry)
        except LabError as error:
            unreadable.setdefault(str(error), []).append(entry.file)
        if report and number % (1 + len(entries) // 100) == 0:
            report(number / len(entries))

    notes = [_left_out(some, reason) for reason, some in unreadable.items()]
    if loose := set(pictures) - {entry.file for entry in entries}:
        notes.append(_left_out(loose, "A picture must be in a class folder."))
    if others := set(files) - set(pictures):
        notes.append(_left_out(others, "The name is not that of a picture that can be read."))
    classes = in_natural_order({entry.label for entry in kept})
    examples = _examples(pixels, [entry.label for entry in kept], classes)
    parts = np.array([entry.part for entry in kept])
    try:
        return picture_dataset(
            examples, parts, classes, preparation.kind, [preparation.note, *notes]
        )
    except LabError as error:  # what was left out may be why too little remains
        raise LabError(" ".join([str(error), *notes])) from None


def _check_before_decoding(entries: list[Labelled]) -> None:
    """Too many classes or too few pictures are refused at once."""
    classes, labels = np.unique([entry.label for entry in entries], return_inverse=True)
    split_rows(labels, np.arange(len(labels)), classes.tolist())


def _sample(entries: list[Labelled]) -> list[Look]:
    looks, trouble = [], ""
    for index in np.random.default_rng(0).permutation(len(entries))[: 10 * SAMPLE]:
        try:
            looks.append(look_at(_content(entries[index].file)))
        except LabError as error:
            trouble = f"{entries[index].file.name}: {error}"
        if len(looks) == SAMPLE:
            break
    if not looks:
        raise LabError(f"The pictures cannot be read. {trouble}")
    return looks


def _content(file: File) -> bytes:
    refuse_if_too_large(file.size)
    try:
        with file.open() as stream:
            return stream.read(file.size)  # and no more, whatever a ZIP really holds
    except OSError as error:
        raise LabError(f"{error.strerror}.") from None
    except (BadZipFile, zlib.error, EOFError):
        raise LabError("Its part of the ZIP is damaged.") from None


def _examples(pictures: list[Pixels], labels: list[str], classes: list[str]) -> Split:
    numbers = {name: number for number, name in enumerate(classes)}
    inputs = torch.from_numpy(np.array(pictures).reshape(-1, PIXELS))
    return Split(inputs, torch.tensor([numbers[label] for label in labels]))


def _left_out(files: Iterable[File], reason: str) -> str:
    names = sorted(file.name for file in files)
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return f"Left out: {', '.join(names[:MOST_NAMED])}{more}. {reason}"
