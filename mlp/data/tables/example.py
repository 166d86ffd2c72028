"""The table that ships with the package."""

from pathlib import Path

from mlp.data.dataset import Dataset
from mlp.data.tables.encoding import table_dataset
from mlp.data.tables.files import read_table

PENGUINS = Path(__file__).with_name("penguins.csv")


def penguins() -> Dataset:
    return table_dataset(read_table(PENGUINS.read_bytes(), PENGUINS.name), "species")
