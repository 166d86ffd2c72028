import io
import json
import os
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
import torch

import mlp
from mlp.data.library import delete_data
from mlp.export.pytorch import project, script, weights
from mlp.network.activations import ACTIVATIONS
from mlp.training.augmentation import Distortion
from mlp.training.fit import fit, untrained
from mlp.training.plan import Plan, RateChange, WeightEdit
from mlp.training.presets import PRESETS, adjust
from mlp.training.progress import Ending
from tests.export.samples import AWKWARD, table_model
from tests.support import small

WITHOUT_MLP = (
    "import runpy, sys; sys.modules['mlp'] = None; runpy.run_path('train.py', None, '__main__')"
)


def points(**changes):
    return adjust(PRESETS["playground"].settings, {"epochs": 4, "device": "cpu"} | changes)


def unpack(model, folder, with_test=True):
    zipfile.ZipFile(io.BytesIO(project(model, with_test))).extractall(folder)


def run_script(folder):
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-W", "error::UserWarning", "-c", WITHOUT_MLP]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def last_accuracy(output):
    return float(re.findall(r"([\d.]+)%", output)[-1]) / 100


def imported(model, folder="."):
    names = {"__name__": "train", "__file__": f"{folder}/train.py"}
    exec(script(model), names)
    return names


def loaded(model):
    network = imported(model)["build"]().eval()
    network.load_state_dict(safetensors.torch.load(weights(model)))
    return network


def test_the_script_reaches_our_accuracy_on_digits_without_this_package(tmp_path):
    model = fit(Plan.start(small(hidden=(64,), train_size=4000, styles=0.3, elastic=0.5, lr=0.1)))
    unpack(model, tmp_path)
    output = run_script(tmp_path)
    assert "Test accuracy" in output and model.test_accuracy > 0.85
    assert last_accuracy(output) == pytest.approx(model.test_accuracy, abs=0.02)
    assert "CC BY-SA" in (tmp_path / "NOTICE.md").read_text()


def test_a_table_project_keeps_names_as_data_and_can_leave_out_the_test_part(tmp_path):
    model = table_model()
    unpack(model, tmp_path, with_test=False)
    output = run_script(tmp_path)
    assert "Test" not in output
    assert last_accuracy(output) == pytest.approx(model.validation_accuracy, abs=0.06)
    with np.load(tmp_path / "data.npz") as data:
        assert tuple(data["classes"]) == AWKWARD
        assert not [name for name in data if "test" in name]
    first, _, last = json.loads((tmp_path / "columns.json").read_bytes())
    assert first.items() >= {"name": AWKWARD[0], "mean": 3.5, "deviation": 2}.items()
    assert tuple(last["categories"]) == AWKWARD
    assert not any(name in script(model) for name in AWKWARD)


def test_the_readme_loads_the_weights(tmp_path, monkeypatch):
    model = fit(Plan.start(points(extra_inputs="xy")))
    unpack(model, tmp_path)
    lines = (tmp_path / "README.md").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 5 and "x, y, xy" in lines[4]
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    exec("\n".join(line.split("`")[1] for line in lines[2:4]), names)
    del sys.modules["train"]
    got = names["model"](names["inputs"]).softmax(dim=1)
    torch.testing.assert_close(got, model.probabilities(names["inputs"]))


@pytest.mark.parametrize(
    ("settings", "ending"),
    [
        (points(l2=0.01, label_smoothing=0.2), Ending.EPOCHS),
        (points(optimiser="sgd", schedule="constant", l1=0.001, input_divisor=3), Ending.EPOCHS),
        (points(optimiser="nesterov", train_size=100, centre=True), Ending.EPOCHS),
        (points(data="moons", epochs=40, target_accuracy=0.9), Ending.TARGET),
        (points(data="moons", noise=0.8, epochs=60, patience=30), Ending.PATIENCE),
        (small(activation="tanh", epochs=1, styles=0.5, augmentation=0), Ending.EPOCHS),
    ],
)
def test_from_the_same_start_the_script_ends_in_the_same_weights(
    settings, ending, tmp_path, monkeypatch
):
    # torch adds Adam's epsilon after the bias correction, which shows in the first step.
    monkeypatch.setattr("mlp.network.optimisers.EPSILON", 1e-8 * 0.001**0.5)
    plan = Plan.start(replace(settings, shuffle=False))
    model = fit(plan)
    assert model.progress.ending is ending
    unpack(model, tmp_path)
    names = imported(model, tmp_path)
    network = loaded(untrained(plan))
    names["train"](network)
    torch.testing.assert_close(network.state_dict(), loaded(model).state_dict(), atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    "changes",
    [{"activation": "sigmoid"}, {"init": "he", "zero_output": True}, {"init": "zeros"}],
)
def test_the_script_starts_from_weights_of_the_same_size(changes):
    model = untrained(Plan.start(small(hidden=(64, 64), **changes)))
    layers = [m for m in imported(model)["build"]() if isinstance(m, torch.nn.Linear)]
    for layer, W in zip(layers, model.network.weights, strict=True):
        assert layer.weight.abs().max().item() == pytest.approx(W.abs().max().item(), rel=0.05)
        assert not layer.bias.any()


@pytest.mark.parametrize(("strength", "elastic"), [(1.5, 0), (0, 2), (1, 0.8)])
def test_the_script_distorts_as_we_do(strength, elastic, monkeypatch):
    model = untrained(Plan.start(small(augmentation=strength, elastic=elastic)))
    ours = Distortion(strength, elastic, torch.device("cpu"))
    pixels, numbers = mlp.mnist().train.inputs[:4].float(), torch.rand(4, ours.numbers_needed)
    monkeypatch.setattr(
        torch,
        "rand",
        lambda *shape: (numbers[:, :6] if shape == (4, 6) else numbers[:, 6:]).view(shape),
    )
    theirs = imported(model)["distort"](pixels)
    torch.testing.assert_close(theirs, ours(pixels, numbers), atol=0.5, rtol=0)


@pytest.mark.parametrize(
    "changes",
    [
        *({"activation": name} for name in ACTIVATIONS),
        {"dropout": 0.3},
        {"hidden": ()},
        {"hidden": (1,), "centre": False},
    ],
    ids=str,
)
def test_the_weights_give_the_same_probabilities(changes):
    model = fit(Plan.start(small(epochs=1, lr=0.05, **changes)))
    inputs = mlp.mnist().validation.inputs[:200]
    got = loaded(model)(inputs.float()).softmax(dim=1)
    torch.testing.assert_close(got, model.probabilities(inputs), atol=1e-5, rtol=0)


def test_scripts_are_tidy_and_say_what_they_cannot_repeat(tmp_path, quick_model):
    plans = {name: replace(quick_model.plan, settings=p.settings) for name, p in PRESETS.items()}
    plans["eventful"] = replace(
        quick_model.plan,
        settings=small(init="he", l1=1e-5, dropout=0.2, augmentation=0, elastic=1, patience=9),
        hardware=replace(quick_model.plan.hardware, device="cuda"),
        changes=(RateChange(10, 0.01),),
        edits=(WeightEdit(3, 0, 1.0),),
        own_examples=5,
        has_head_start=True,
    )
    scripts = {name: script(replace(quick_model, plan=plan)) for name, plan in plans.items()}
    for name, text in scripts.items():
        (tmp_path / f"{name}.py").write_text(text)
    for check in (["format", "--diff"], ["check", "--select", "E,F,I,B"]):
        subprocess.run([sys.executable, "-m", "ruff", *check, "--isolated", tmp_path], check=True)

    assert not re.search("Not repeated|distort|patience|styles|Dropout", scripts["quick"])
    comment = scripts["eventful"].replace("\n#", "")
    for event in ("another's weights", "corrections", "by hand", "to 0.01 at step 10"):
        assert event in comment


def test_only_the_project_needs_the_data():
    model = table_model(epochs=1, centre=True)
    inputs = model.settings.dataset().validation.inputs
    delete_data("local", model.settings.data)
    torch.testing.assert_close(loaded(model)(inputs).softmax(dim=1), model.probabilities(inputs))
    with pytest.raises(mlp.LabError, match="not stored here"):
        project(model)
