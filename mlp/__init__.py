"""MLP Lab from Python: train a multilayer perceptron on MNIST, and predict with it."""

import os
from pathlib import Path
from typing import Any

from mlp.data.mnist import mnist
from mlp.errors import LabError
from mlp.reading.files import page_of_picture_file
from mlp.reading.reader import Reader, Reading
from mlp.reading.strokes import page_of_strokes
from mlp.runs.model_file import load, save
from mlp.runs.ready_made import ready_made
from mlp.training.fit import fit
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.presets import adjust, preset_settings

__all__ = ["LabError", "Model", "Reading", "load", "mnist", "read", "save", "train"]


def train(preset: str = "default", **settings: Any) -> Model:
    """Train on MNIST. Keywords change the preset's settings, as in `hidden=(64, 32), lr=0.1`."""
    plan = Plan.start(adjust(preset_settings(preset), settings))
    return fit(mnist(), plan)


def read(handwriting: str | os.PathLike[str] | list[Any], model: Model | None = None) -> Reading:
    """Read a picture file, or strokes: a list of lists of [x, y] with y pointing down."""
    if isinstance(handwriting, str | os.PathLike):
        page = page_of_picture_file(Path(handwriting))
    else:
        page = page_of_strokes(handwriting)
    return Reader(model or ready_made()).read(page)
