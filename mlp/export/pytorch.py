"""A run as a plain PyTorch project. Users' text goes only into its data files, never its code."""

import io
import json
import zipfile
from dataclasses import asdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import safetensors.torch
from torch import Tensor

from mlp.data import mnist
from mlp.data.catalogue import BUILT_IN
from mlp.data.dataset import Dataset
from mlp.data.library import PARTS
from mlp.data.points import EXTRA_INPUTS
from mlp.data.styles import NOT_A_DIGIT, styled_digits
from mlp.export.templating import render
from mlp.network import optimisers
from mlp.network.activations import LEAK
from mlp.training import augmentation
from mlp.training.interventions import interventions
from mlp.training.model import Model
from mlp.training.plan import WARMUP_SHARE
from mlp.training.presets import MNISTS
from mlp.training.progress import Ending
from mlp.training.settings import Settings
from mlp.training.trainer import REAL_IMPROVEMENT

ACTIVATION_CODE = {
    "relu": "nn.ReLU()",
    "leaky-relu": f"nn.LeakyReLU({LEAK})",
    "gelu": "nn.GELU()",
    "tanh": "nn.Tanh()",
    "sigmoid": "nn.Sigmoid()",
    "linear": "nn.Identity()",
}


class Module(NamedTuple):
    """One entry of the `nn.Sequential`. Its place there names its tensors in a state dict."""

    code: str
    state: dict[str, Tensor]


def script(model: Model) -> str:
    settings = model.settings
    return render(
        "train.py.jinja",
        settings=settings,
        modules=[module.code for module in _modules(model)],
        scales=_scales(settings),
        gain=settings.init_scale * model.network.activation.glorot_factor,
        strength=settings.augmentation if settings.can_distort else 0,
        elastic=settings.elastic if settings.can_distort else 0,
        on_gpu=model.plan.hardware.device == "cuda",
        not_repeated=_not_repeated(model),
        largest=augmentation,
        side=mnist.SIDE,
        momentum=optimisers.MOMENTUM,
        warmup_share=WARMUP_SHARE,
        real_improvement=REAL_IMPROVEMENT,
        not_a_digit=NOT_A_DIGIT,
    )


def weights(model: Model) -> bytes:
    """A state dict for the script's network. It holds the scaling too, so it needs no data."""
    return safetensors.torch.save(
        {
            f"{place}.{name}": tensor.contiguous().clone()  # safetensors refuses shared memory
            for place, module in enumerate(_modules(model))
            for name, tensor in module.state.items()
        }
    )


def project(model: Model, with_test: bool = True) -> bytes:
    settings = model.settings
    dataset = settings.dataset()
    point_inputs = ["x", "y", *(EXTRA_INPUTS[name].label for name in settings.extra_inputs)]
    files: dict[str, str | bytes] = {
        "README.md": render("README.md.jinja", settings=settings, point_inputs=point_inputs),
        "train.py": script(model),
        "weights.safetensors": weights(model),
        "data.npz": _arrays(settings, dataset, with_test),
    }
    if dataset.columns:
        columns = [asdict(column) for column in dataset.columns]
        files["columns.json"] = json.dumps(columns, ensure_ascii=False, indent=2)
    if settings.data in MNISTS:
        notice = (mnist.FOLDER / "NOTICE.md").read_text(encoding="utf-8")
        files["NOTICE.md"] = render("NOTICE.md.jinja", notice=notice, settings=settings)
    elif built_in := BUILT_IN.get(settings.data):
        files["NOTICE.md"] = f"# {built_in.label}\n\n{built_in.credit}\n"

    packed = io.BytesIO()
    # The lightest compression, as someone is waiting for the download.
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _scales(settings: Settings) -> bool:
    return settings.centre or settings.input_divisor != 1


def _modules(model: Model) -> list[Module]:
    settings, network = model.settings, model.network
    modules = []
    if _scales(settings):
        state = {"centre": model.scaling.centre} if settings.centre else {}
        modules.append(Module("Scale()", state))
    for layer, (n_in, n_out) in enumerate(pairwise(network.widths)):
        # In torch, a neuron is a row of the weights and not a column.
        state = {"weight": network.weights[layer].T, "bias": network.biases[layer]}
        modules.append(Module(f"nn.Linear({n_in}, {n_out})", state))
        if layer < len(settings.hidden):
            modules.append(Module(ACTIVATION_CODE[settings.activation], {}))
            if settings.dropout:
                modules.append(Module(f"nn.Dropout({settings.dropout})", {}))
    return modules


def _not_repeated(model: Model) -> list[str]:
    found = interventions(model.plan)
    if model.plan.hardware.precision != "float32":
        found.append(f"worked in {model.plan.hardware.precision}")
    if model.progress.ending in (None, Ending.STOPPED):
        found.append(f"was cut short at step {model.progress.step:,}")
    return found


def _arrays(settings: Settings, dataset: Dataset, with_test: bool) -> bytes:
    splits = {part: getattr(dataset, part) for part in PARTS if with_test or part != "test"}
    if settings.styled_examples:
        splits["styles"] = styled_digits()[: settings.styled_examples]
    arrays = {
        f"{part}_{side}": getattr(split, side).numpy()
        for part, split in splits.items()
        for side in ("inputs", "labels")
        if len(split)
    }
    file = io.BytesIO()
    np.savez(file, classes=np.array(dataset.classes), **arrays)  # the ZIP compresses it
    return file.getvalue()
