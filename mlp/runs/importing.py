"""Finds the data that the command line or Python was given: by its name, or in a file or folder."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mlp.data.dataset import Dataset
from mlp.data.library import add_data, stored_data
from mlp.errors import LabError
from mlp.reading.picture_sets import folder_dataset, zip_dataset
from mlp.storage import LOCAL_OWNER
from mlp.training.settings import BUILT_IN_DATA, POINT_DATA, SETTINGS

if TYPE_CHECKING:  # pyarrow is slow to import, so the tables' modules wait until they are needed
    from mlp.data.tables.files import Table

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".xlsx", ".xlsm", ".xls")


def is_table(name: str) -> bool:
    return name.lower().endswith(TABLE_SUFFIXES)


def find_data(
    wanted: str | os.PathLike[str], label: str | None, tell: Callable[[str], object]
) -> str:
    """The name for settings. A file or folder is added to the user's data sets."""
    path, name = Path(wanted).expanduser(), _name_of(wanted)
    is_table_file = not name and os.path.isfile(path) and path.suffix.lower() != ".zip"  # noqa: PTH113
    if not name and not os.path.exists(path):  # noqa: PTH110
        names = ", ".join(BUILT_IN_DATA | POINT_DATA)
        raise LabError(f"There is no file or folder {wanted}, and it is not one of {names}.")
    if label is not None and not is_table_file:
        raise LabError(
            f"Only a table's file has a label column to choose, and {wanted} is not one."
        )
    if name:
        return name
    try:
        if is_table_file:
            dataset = _table_dataset(path, label, tell)
        else:
            dataset = folder_dataset(path) if path.is_dir() else zip_dataset(path)
    except LabError as error:
        raise LabError(f"{wanted}: {error}") from None
    for note in dataset.notes:
        tell(note)
    return add_data(LOCAL_OWNER, path.resolve().name, dataset)


def table_at(path: Path) -> "Table":
    from mlp.data.tables.files import MOST_BYTES, read_table

    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise LabError(f"{error.strerror}.") from None
    return read_table(content, path.name)


def _name_of(wanted: str | os.PathLike[str]) -> str | None:
    """A built-in name comes first, then a path, then the name of a data set added earlier."""
    with suppress(LabError):
        return str(SETTINGS["data"].read("data", wanted)) if isinstance(wanted, str) else None
    stored = (entry.id for entry in stored_data(LOCAL_OWNER) if entry.name == wanted)
    return None if os.path.exists(wanted) else next(stored, None)  # noqa: PTH110


def _table_dataset(path: Path, label: str | None, tell: Callable[[str], object]) -> Dataset:
    from mlp.data.tables.encoding import table_dataset
    from mlp.data.tables.understanding import find_column, guess_label

    table = table_at(path)
    column = guess_label(table) if label is None else find_column(table, str(label))
    if column is None:
        names = ", ".join(table.names[:40]) + ", …" * (len(table.names) > 40)
        raise LabError(f"Say which column to predict, with --label. The columns are: {names}.")
    tell(f"Label column: {column}")
    return table_dataset(table, column)
