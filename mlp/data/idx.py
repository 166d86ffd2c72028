"""Data sets in MNIST's format: a file of pictures and a file of labels, and maybe two to test."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from mlp.data import fashion
from mlp.data.dataset import Dataset, Split
from mlp.data.handwritten import kind_of
from mlp.data.idx_files import File, read_idx
from mlp.data.mnist import SIDE
from mlp.data.pictures import TEST, TRAIN, VALIDATION, picture_dataset, shrink
from mlp.errors import LabError

NAME = re.compile(r"(?P<start>.*?)(?P<role>images?|labels?)[-._]idx\d[-._]ubyte(\.gz)?", re.I)
TEST_WORD = re.compile(r"t10k|test", re.I)
MOST_FILES = 120_000


def has_idx_files(folder: Path) -> bool:
    return folder.is_dir() and any(map(is_idx, files_in(folder)))


def idx_dataset(folder: Path) -> Dataset:
    return dataset_of_idx(files_in(folder))


def is_idx(file: File) -> bool:
    return bool(NAME.fullmatch(file.name))


def is_clutter(name: str) -> bool:
    """What operating systems leave in folders."""
    return name.startswith(".") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def refuse_if_too_many(files: int) -> None:
    if files > MOST_FILES:
        raise LabError(f"There are too many files: the limit is {MOST_FILES:,}.")


def files_in(folder: Path) -> Iterator[File]:
    """At any depth. Links are followed, but to each folder only once."""

    def refuse(error: OSError) -> None:
        raise LabError(f"Cannot read {error.filename}: {error.strerror}.")

    seen, count = set(), 0
    for place, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        refuse_if_too_many(count := count + len(names))
        here = Path(place)
        seen.add(here.resolve())
        folders[:] = [
            name
            for name in sorted(folders)
            if not is_clutter(name) and Path(os.path.realpath(here / name)) not in seen
        ]
        above = here.relative_to(folder).parts
        for name in names:
            if not is_clutter(name) and (path := here / name).is_file():
                # Bytes that are not UTF-8 would make a name that cannot be shown.
                yield File.at(path, os.fsencode("/".join((*above, name))).decode(errors="replace"))


def dataset_of_idx(files: Iterable[File]) -> Dataset:
    pairs = _pairs(files)
    contents = [read_idx(file) for pair in pairs for file in pair]
    examples = [_examples(*pair, *contents[2 * i : 2 * i + 2]) for i, pair in enumerate(pairs)]
    everything = sum(examples[1:], examples[0])
    numbers, labels = everything.labels.unique(return_inverse=True)
    is_fashion = fashion.is_fashion_mnist(contents)
    classes = fashion.CLASSES if is_fashion else [str(number) for number in numbers.tolist()]

    parts, training = np.full(len(everything), TEST), len(examples[0])
    parts[:training] = TRAIN
    parts[training - training // 6 : training] = VALIDATION
    rows, columns = contents[0].shape[1:]
    resized = [f"The pictures were resized from {columns} × {rows} to 28 × 28."]
    notes = [] if rows == columns == SIDE else resized
    pixels = everything.inputs
    return picture_dataset(Split(pixels, labels), parts, classes, kind_of(pixels), notes)


def _pairs(files: Iterable[File]) -> list[tuple[File, File]]:
    """The pictures and labels for training, and then those for the test if there are any."""
    found: dict[str, dict[bool, File]] = {}
    # A packed and an unpacked copy often lie side by side, and count as one.
    for file in sorted(files, key=lambda file: file.name):
        if match := NAME.fullmatch(file.name.rpartition("/")[2]):
            is_labels, start = match["role"].lower().startswith("label"), match["start"]
            earlier = found.setdefault(start, {}).setdefault(is_labels, file)
            if earlier.name.count("/") == file.name.count("/") and not file.name.startswith(
                earlier.name
            ):
                raise _several([earlier, file])
    if not found:
        raise LabError("There are no IDX files, with names such as train-images-idx3-ubyte.gz.")
    for pair in found.values():
        if len(pair) == 1:
            [(is_labels, file)] = pair.items()
            missing = "pictures" if is_labels else "labels"
            raise LabError(f"There is no file of {missing} to go with {file.name}.")
    tests = [start for start in found if TEST_WORD.search(start)]
    others = [start for start in found if start not in tests]
    for starts in (others, tests):
        if len(starts) > 1:
            raise _several([found[start][False] for start in starts])
    return [(found[start][False], found[start][True]) for start in others + tests]


def _several(files: list[File]) -> LabError:
    return LabError(
        f"There are several IDX data sets, such as {files[0].name} and {files[1].name}. "
        "Give one at a time."
    )


def _examples(picture_file: File, label_file: File, pictures: Tensor, labels: Tensor) -> Split:
    if pictures.dim() != 3:
        raise LabError(f"{picture_file.name} does not hold grey pictures.")
    if labels.shape != pictures.shape[:1]:
        raise LabError(
            f"{picture_file.name} has {len(pictures):,} pictures, "
            f"but {label_file.name} has {labels.numel():,} labels."
        )
    if picture_file.name.rpartition("/")[2].lower().startswith("emnist"):
        pictures = pictures.transpose(1, 2).contiguous()  # it is stored column by column
    if pictures.shape[1:] != (SIDE, SIDE):
        pictures = torch.from_numpy(np.stack([shrink(picture) for picture in pictures.numpy()]))
    return Split(pictures.flatten(1), labels.long())
