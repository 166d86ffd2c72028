import json
import os
import pickle

import pytest
import safetensors.torch
import torch
from safetensors import safe_open

import mlp


@pytest.fixture
def saved(quick_model, tmp_path):
    mlp.save(quick_model, tmp_path / "model.safetensors")
    return tmp_path / "model.safetensors"


def rewrite(path, tensors=None, **metadata):
    with safe_open(path, "pt") as file:
        metadata = file.metadata() | {"checksums": "{}"} | metadata
    stored = safetensors.torch.load(path.read_bytes()) | (tensors or {})
    path.write_bytes(safetensors.torch.save(stored, metadata))


def replace_bytes(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))


def test_a_model_comes_back_whole(quick_model, saved):
    loaded, digits = mlp.load(saved), mlp.mnist().test.inputs[:100]
    assert torch.equal(loaded.probabilities(digits), quick_model.probabilities(digits))
    for part in ("plan", "progress", "history", "classes"):
        assert getattr(loaded, part) == getattr(quick_model, part)


def test_the_file_can_be_used_as_the_docs_describe(quick_model, saved):
    with safe_open(saved, "pt") as file:
        metadata = file.metadata()
    stored, scaling = safetensors.torch.load_file(saved), json.loads(metadata["scaling"])
    digits = mlp.mnist().test.inputs[:50]
    X = digits / scaling["divisor"] - torch.tensor(scaling["centre"])
    for layer in (1, 2):
        X = (X @ stored[f"W{layer}"] + stored[f"b{layer}"]).relu()
    best = (X @ stored["W3"] + stored["b3"]).argmax(dim=1)
    assert [json.loads(metadata["classes"])[i] for i in best] == quick_model.predict(digits)
    assert metadata["version"] == "1"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda p: p.unlink(), "no such file"),
        (lambda p: p.write_bytes(b""), "not a whole safetensors file"),
        (lambda p: p.write_bytes(p.read_bytes()[:-9]), "not a whole safetensors file"),
        (lambda p: p.write_bytes(pickle.dumps({"W1": 1})), "not a whole safetensors file"),
        (lambda p: rewrite(p, format="pt"), "not an MLP Lab model"),
        (lambda p: rewrite(p, version="2"), "needs a newer MLP Lab"),
        (lambda p: rewrite(p, plan="{"), "metadata is damaged"),
        (lambda p: rewrite(p, history="[]"), "metadata is damaged"),
        (lambda p: replace_bytes(p, b"[256, 128]", b"[25699128]"), "plan does not match its"),
        (lambda p: p.write_bytes(p.read_bytes()[:-4] + b"1234"), "b3 does not match its"),
        (lambda p: os.truncate(p, 10**10), "no model is larger than 110 MB"),
        (lambda p: (rewrite(p), replace_bytes(p, b"[256, 128]", b"[25699128]")), "1 to 4,096"),
        (lambda p: rewrite(p, columns='[{"name": "a"}]'), "metadata is damaged"),
        (lambda p: rewrite(p, classes='["a"]'), "classes or input scaling"),
        (lambda p: rewrite(p, {"W2": torch.zeros(3, 3)}), "W2 is missing, or does not fit"),
        (lambda p: rewrite(p, {"b3": torch.full((10,), torch.nan)}), "not numbers"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(saved, spoil, message):
    spoil(saved)
    with pytest.raises(mlp.LabError, match=f"model.safetensors: .*{message}"):
        mlp.load(saved)


def test_a_write_that_fails_halfway_leaves_the_old_file(quick_model, saved):
    resource = pytest.importorskip("resource")
    saved.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, limits[1]))
    try:
        with pytest.raises(mlp.LabError, match=r"Cannot write .* too large"):
            mlp.save(quick_model, saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.read_text() for path in saved.parent.iterdir()] == ["old"]


def test_predict_takes_one_picture_or_many_and_refuses_the_rest(quick_model):
    seven = mlp.mnist().test.inputs[0]
    for form in (seven, seven.view(28, 28).numpy(), [seven.tolist()], seven.view(1, 28, 28)):
        assert quick_model.predict(form) == ["7"]
    for wrong, message in [(seven[:99], "28 × 28"), (seven / 255, "Multiply by 255")]:
        with pytest.raises(mlp.LabError, match=message):
            quick_model.predict(wrong)
