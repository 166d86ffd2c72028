"""MLP Lab from Python: train a multilayer perceptron on MNIST, and predict with it."""

from typing import Any

from mlp.data.mnist import mnist
from mlp.errors import LabError
from mlp.runs.model_file import load, save
from mlp.training.fit import fit
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.presets import adjust, preset_settings

__all__ = ["LabError", "Model", "load", "mnist", "save", "train"]


def train(preset: str = "default", **settings: Any) -> Model:
    """Train on MNIST. Keywords change the preset's settings, as in `hidden=(64, 32), lr=0.1`."""
    plan = Plan.start(adjust(preset_settings(preset), settings))
    return fit(mnist(), plan)
