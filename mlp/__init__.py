"""MLP Lab from Python: train a multilayer perceptron on MNIST, and predict with it."""

import logging
import os
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from mlp.data.mnist import mnist
from mlp.errors import LabError
from mlp.reading.files import read_picture_file
from mlp.reading.reader import Reader, Reading
from mlp.reading.strokes import page_of_strokes
from mlp.runs.importing import find_data
from mlp.runs.model_file import load, save
from mlp.runs.ready_made import ready_made
from mlp.training.fit import fit
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.presets import adjust, preset_settings

__all__ = ["LabError", "Model", "Reading", "load", "mnist", "read", "save", "train"]

FilePath = str | os.PathLike[str]


def train(
    preset: str = "default", data: FilePath | None = None, label: str | None = None, **settings: Any
) -> Model:
    """Keywords change the preset's settings, as in `hidden=(64, 32), lr=0.1`.

    `data` is a data set's name, or a file or folder. `label` is the column of a table to predict.
    """
    if data is not None or label is not None:
        settings["data"] = find_data(data or "mnist", label, logging.getLogger(__name__).info)
    return fit(Plan.start(adjust(preset_settings(preset), settings)))


def read(handwriting: FilePath | ArrayLike, model: Model | FilePath | None = None) -> Reading:
    """Read a picture file, or strokes: a list of lists of [x, y] with y pointing down."""
    reader = Reader(model if isinstance(model, Model) else load(model) if model else ready_made())
    if not isinstance(handwriting, str | os.PathLike):
        return reader.read(page_of_strokes(handwriting))
    try:
        return read_picture_file(reader, Path(handwriting))
    except LabError as error:
        raise LabError(f"{handwriting}: {error}") from None
