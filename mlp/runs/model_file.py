"""The model file: safetensors, with JSON in its metadata. docs/model-file.md describes it."""

import json
import math
import os
import uuid
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open

from mlp.errors import LabError
from mlp.network.activations import ACTIVATIONS
from mlp.network.layers import Network, count_parameters
from mlp.training.evaluation import Score
from mlp.training.hardware import Hardware
from mlp.training.history import EpochEnd, History, Point
from mlp.training.kinds import Number
from mlp.training.model import Model
from mlp.training.plan import Plan, RateChange, WeightEdit
from mlp.training.progress import Ending, Progress
from mlp.training.scaling import Scaling
from mlp.training.settings import SETTINGS, Settings

FORMAT = "mlp-lab-model"
VERSION = 1
TEMPERATURE = Number(0.01, 100)


def save(model: Model, path: str | os.PathLike[str]) -> None:
    """Write atomically: the file is either whole, or as it was before."""
    path = Path(path)
    partial = path.parent / f".{uuid.uuid4().hex}.partial"
    try:
        with partial.open("xb") as file:
            file.write(to_bytes(model))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise LabError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()


def to_bytes(model: Model) -> bytes:
    described = {
        "settings": asdict(model.settings),
        "classes": model.classes,
        "scaling": {"divisor": model.scaling.divisor, "centre": model.scaling.centre.tolist()},
        "hardware": asdict(model.plan.hardware),
        "changes": model.plan.changes,
        "edits": model.plan.edits,
        "own_examples": model.plan.own_examples,
        "progress": asdict(model.progress),
        "history": asdict(model.history),
    }
    metadata = {"format": FORMAT, "version": str(VERSION)}
    metadata |= {name: json.dumps(value) for name, value in described.items()}
    tensors = {name: tensor.clone() for name, tensor in _named_tensors(model.network).items()}
    return safetensors.torch.save(tensors, metadata)


def load(path: str | os.PathLike[str]) -> Model:
    if not Path(path).is_file():
        raise LabError(f"Cannot read {path}: there is no such file.")
    try:
        with safe_open(path, framework="pt") as file:
            return _read(file)
    except OSError as error:
        raise LabError(f"Cannot read {path}: {error}.") from None
    except SafetensorError:
        raise LabError(f"Cannot read {path}: it is not a whole safetensors file.") from None
    except LabError as error:
        raise LabError(f"Cannot read {path}: {error}") from None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        raise LabError(f"Cannot read {path}: its metadata is damaged.") from None


def _read(file: Any) -> Model:
    metadata = file.metadata() or {}
    if metadata.get("format") != FORMAT:
        raise LabError("it is not an MLP Lab model.")
    if int(metadata["version"]) > VERSION:
        raise LabError(f"its format, version {int(metadata['version'])}, needs a newer MLP Lab.")

    def part(name: str) -> Any:
        return json.loads(metadata[name])

    settings = Settings(**part("settings"))  # which caps what is allocated below
    parameters = torch.empty(count_parameters(settings.widths))
    network = Network(settings.widths, ACTIVATIONS[settings.activation], parameters)
    for name, tensor in _named_tensors(network).items():
        if name not in file.keys() or file.get_slice(name).get_shape() != list(tensor.shape):  # noqa: SIM118
            raise LabError(f"{name} is missing, or does not fit its settings.")
        tensor.copy_(file.get_tensor(name))
    if not parameters.isfinite().all():
        raise LabError("some of its weights are not numbers.")

    classes = tuple(str(name) for name in part("classes"))
    centre = torch.tensor(part("scaling")["centre"], dtype=torch.float32)
    scaling = Scaling(float(part("scaling")["divisor"]), centre)
    if len(classes) != settings.widths[-1] or centre.shape != settings.widths[:1]:
        raise LabError("its classes or input scaling do not fit its weights.")
    if not (0 < scaling.divisor < math.inf and centre.isfinite().all()):
        raise LabError("its input scaling is damaged.")

    changes = tuple(
        RateChange(int(step), SETTINGS["lr"].read("lr", lr)) for step, lr in part("changes")
    )
    edits = tuple(WeightEdit(int(step), int(i), float(value)) for step, i, value in part("edits"))
    plan = Plan(settings, Hardware(**part("hardware")), changes, int(part("own_examples")), edits)
    return Model(
        network, scaling, classes, plan, _progress(part("progress")), _history(part("history"))
    )


def _named_tensors(network: Network) -> dict[str, torch.Tensor]:
    weights = {f"W{number}": W for number, W in enumerate(network.weights, start=1)}
    return weights | {f"b{number}": b for number, b in enumerate(network.biases, start=1)}


def _score(stored: list[float]) -> Score:
    return Score(*map(float, stored))


def _progress(stored: dict[str, Any]) -> Progress:
    return Progress(
        step=int(stored["step"]),
        seconds=float(stored["seconds"]),
        best_step=int(stored["best_step"]),
        best_error=float(stored["best_error"]),
        patience=int(stored["patience"]),
        ending=Ending(stored["ending"]) if stored["ending"] else None,
        validation=_score(stored["validation"]) if stored["validation"] else None,
        test=_score(stored["test"]) if stored["test"] else None,
        temperature=stored["temperature"] and TEMPERATURE.read(stored["temperature"]),
    )


def _history(stored: dict[str, Any]) -> History:
    return History(
        tuple(Point(int(step), _score(a), _score(b)) for step, a, b in stored["points"]),
        tuple(EpochEnd(int(step), _score(whole)) for step, whole in stored["epochs"]),
    )
