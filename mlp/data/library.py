"""Users' own data sets, each stored as one file that never changes.

An id such as table-240-12-3-9f3a51c07be2d846 gives the kind, the training examples, the inputs and
the classes. So settings make sense without the data at hand, and can never name a path.
"""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mlp.data.columns import Column
from mlp.data.dataset import Dataset, Kind, Profile, Split
from mlp.errors import LabError
from mlp.storage import CLASS_OWNER, Format, data_folder, make_folder, write_whole

FORMAT = Format("data-set", version=1)
ID = re.compile(
    r"(table|pictures|drawings)-([1-9]\d{0,6})-([1-9]\d{0,4})-([1-9]\d{0,2})-[\da-f]{16}"
)
MISSING = "Its data set is not stored here. Add the same data on the Data page."
PARTS = ("train", "validation", "test")


class Entry(NamedTuple):
    id: str
    owner: str
    name: str
    size: int  # in bytes


def add_data(owner: str, name: str, dataset: Dataset, most_bytes: float = float("inf")) -> str:
    """Returns its id, which is the same whenever this owner adds the same data."""
    tensors = {
        f"{part}_{side}": getattr(getattr(dataset, part), side).contiguous()
        for part in PARTS
        for side in ("inputs", "labels")
    }
    described = {"classes": dataset.classes, "columns": [asdict(c) for c in dataset.columns]}
    digest = hashlib.sha256(json.dumps([owner, described]).encode())
    for tensor in tensors.values():
        digest.update(tensor.numpy().data)
    data_id = "-".join(map(str, (*dataset.profile, digest.hexdigest()[:16])))

    content = FORMAT.encode(
        tensors, described | {"owner": owner, "name": name, "notes": dataset.notes}
    )
    others = [e for e in stored_data(owner) if e.id != data_id and e.owner == owner]
    if len(content) + sum(entry.size for entry in others) > most_bytes:
        raise LabError(f"Your data sets may take {most_bytes / 1e6:,.0f} MB in all. Delete one.")
    make_folder(path_of(data_id).parent)
    write_whole(path_of(data_id), content)
    return data_id


def stored_data(owner: str) -> list[Entry]:
    """Their own and their class's, newest first.

    A damaged file is left out, and adding its data again replaces it.
    """
    found = []
    for path in (data_folder() / "data").glob("*.safetensors"):
        with suppress(LabError, OSError):
            changed = path.stat().st_mtime_ns
            found.append((changed, _entry(path, changed)))
    return [
        entry for _, entry in sorted(found, reverse=True) if entry.owner in (owner, CLASS_OWNER)
    ]


def is_available(data: str, owner: str) -> bool:
    """Built-in data is everyone's. Another's is treated as if it were not there."""
    return not ID.fullmatch(data) or any(entry.id == data for entry in stored_data(owner))


def check_owner(owner: str, data: str) -> None:
    if not is_available(data, owner):
        raise LabError(MISSING)


def delete_data(owner: str, data_id: str) -> None:
    if any((entry.id, entry.owner) == (data_id, owner) for entry in stored_data(owner)):
        path_of(data_id).unlink(missing_ok=True)


def profile_in(data_id: str) -> Profile:
    kind, examples, features, classes, _ = data_id.split("-")
    return Profile(Kind(kind), int(examples), int(features), int(classes))


def path_of(data_id: str) -> Path:
    assert ID.fullmatch(data_id)
    return data_folder() / "data" / f"{data_id}.safetensors"


def load_data(data_id: str) -> Dataset:
    if not path_of(data_id).exists():
        raise LabError(MISSING)
    return _load(path_of(data_id))


@lru_cache(maxsize=4)
def _load(path: Path) -> Dataset:
    with FORMAT.open(path, "the stored data set") as file:
        train, validation, test = (
            Split(file.tensor(f"{part}_inputs"), file.tensor(f"{part}_labels")) for part in PARTS
        )
        return Dataset(
            train,
            validation,
            test,
            tuple(file.part("classes")),
            profile_in(path.stem).kind,
            tuple(map(Column.from_json, file.part("columns"))),
            tuple(file.part("notes")),
        )


@lru_cache(maxsize=1024)
def _entry(path: Path, changed: int) -> Entry:
    with FORMAT.open(path) as file:
        if not ID.fullmatch(path.stem):
            raise LabError("it has been renamed.")
        return Entry(path.stem, file.part("owner"), file.part("name"), path.stat().st_size)
