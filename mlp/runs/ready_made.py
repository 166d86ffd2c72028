"""The network that ships with the package. `rebuild.py` makes it."""

from functools import cache
from pathlib import Path

from mlp.runs.model_file import load
from mlp.training.model import Model

PATH = Path(__file__).with_name("ready_made.safetensors")


@cache
def ready_made() -> Model:
    return load(PATH)
