"""The model file: safetensors, with JSON in its metadata. docs/formats.md describes it."""

import math
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from mlp.data.columns import Column
from mlp.data.dataset import Kind
from mlp.errors import LabError
from mlp.network.activations import ACTIVATIONS
from mlp.network.layers import Network, count_parameters
from mlp.runs.records import history_from, plan_from, progress_from
from mlp.storage import Format, TensorFile, write_whole
from mlp.training.model import Model
from mlp.training.scaling import Scaling
from mlp.training.settings import MAX_PARAMETERS

FORMAT = Format("model", version=1)
MOST_BYTES = 4 * MAX_PARAMETERS + 10**7


def save(model: Model, path: str | os.PathLike[str]) -> None:
    write_whole(Path(path), to_bytes(model))


def to_bytes(model: Model) -> bytes:
    return FORMAT.encode(named_tensors(model.network), described(model))


def described(model: Model) -> dict[str, Any]:
    return {
        "plan": asdict(model.plan),
        "classes": model.classes,
        "columns": [asdict(column) for column in model.columns],
        "scaling": {"divisor": model.scaling.divisor, "centre": model.scaling.centre.tolist()},
        "progress": asdict(model.progress),
        "history": asdict(model.history),
    }


def named_tensors(network: Network) -> dict[str, Tensor]:
    weights = {f"W{number}": W for number, W in enumerate(network.weights, start=1)}
    return weights | {f"b{number}": b for number, b in enumerate(network.biases, start=1)}


def load(path: str | os.PathLike[str], shown_as: str | None = None) -> Model:
    if Path(path).is_file():
        refuse_if_too_large(Path(path).stat().st_size, shown_as or str(path))
    with FORMAT.open(Path(path), shown_as) as file:
        model = read_model(file)
        if not model.network.parameters.isfinite().all():
            raise LabError("some of its weights are not numbers.")
        return model


def refuse_if_too_large(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise LabError(f"Cannot read {name}: no model is larger than {MOST_BYTES // 10**6} MB.")


def read_model(file: TensorFile) -> Model:
    plan = plan_from(file.part("plan"))
    widths, activation = plan.settings.widths, ACTIVATIONS[plan.settings.activation]
    layout = Network(widths, activation, torch.empty(count_parameters(widths), device="meta"))
    for name, tensor in named_tensors(layout).items():  # before anything is allocated
        if file.shape(name) != tensor.shape:
            raise LabError(f"{name} is missing, or does not fit its settings.")
    network = layout.holding(torch.empty(len(layout.parameters)))
    for name, tensor in named_tensors(network).items():
        tensor.copy_(file.tensor(name))

    classes = tuple(str(name) for name in file.part("classes"))
    columns = tuple(map(Column.from_json, file.part("columns")))
    centre = torch.tensor(file.part("scaling")["centre"], dtype=torch.float32)
    scaling = Scaling(float(file.part("scaling")["divisor"]), centre)
    if len(classes) != widths[-1] or centre.shape != widths[:1]:
        raise LabError("its classes or input scaling do not fit its weights.")
    if sum(column.inputs for column in columns) != widths[0] * (plan.settings.kind is Kind.TABLE):
        raise LabError("its columns do not fit its weights.")
    if not (0 < scaling.divisor < math.inf and centre.isfinite().all()):
        raise LabError("its input scaling is damaged.")
    progress, history = progress_from(file.part("progress")), history_from(file.part("history"))
    return Model(network, scaling, classes, plan, progress, history, columns)
