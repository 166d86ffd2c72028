import json
import re
from pathlib import Path

import pytest
import torch

import mlp
from mlp.cli import main
from mlp.training.settings import SETTINGS

ROOT = Path(__file__).parents[2]


def test_train_prints_one_json_object_and_saves_the_model(capsys, tmp_path):
    out = tmp_path / "model.safetensors"
    flags = "--preset quick --hidden 32,16 --optimiser adam --epochs 1 --seed 4 --centre off"
    assert main(["train", *flags.split(), "--out", str(out), "--json"]) == 0
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    assert (result["examples"], result["features"]) == (70_000, 784)
    assert result["classes"] == list("0123456789")
    assert result["train_seconds"] > 0
    assert "Learning rate set to 0.003" in printed.err
    assert "100%" in printed.err

    same = mlp.train("quick", hidden=(32, 16), optimiser="adam", epochs=1, seed=4, centre=False)
    assert torch.equal(mlp.load(out).network.parameters, same.network.parameters)
    assert result["test_accuracy"] == same.test_accuracy > 0.8
    assert result["validation_accuracy"] == same.validation_accuracy


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("train --lr -1", "(lr) must be a number from 0.000001 to 1,000"),
        ("train --epochs many", "(epochs) must be a whole number from 1 to 10,000"),
        ("train --preset best", "(preset) must be one of default, quick"),
        ("train --out nowhere/model.safetensors", "there is no folder nowhere"),
        ("train --out .", "it is a folder"),
        ("train --lr 900 --json", "diverged"),
        ("serve --port 70000", "(port) must be a whole number from 1 to 65,535"),
        pytest.param(
            "train --device cuda",
            "finds no CUDA GPU",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU"),
        ),
    ],
)
def test_a_mistake_is_named(capsys, flags, message):
    assert main(flags.split()) == 1
    printed = capsys.readouterr()
    assert message in printed.err
    assert printed.out == ""


def test_help_and_the_manual_list_every_setting(capsys):
    with pytest.raises(SystemExit):
        main(["train", "--help"])
    printed, manual = capsys.readouterr().out, (ROOT / "docs/settings.md").read_text("utf-8")
    for name, setting in SETTINGS.items():
        assert "--" + name.replace("_", "-") in printed
        assert re.search(rf"`{name}`.*{re.escape(setting.kind.allowed)}", manual)


def test_the_manuals_links_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (page, *link)
        for page in pages
        for link in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    ]
    assert len(links) > 40
    for page, file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), (page.name, file)
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readmes_python_example_runs(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1], {})
    assert "['7', '2', '1']" in capsys.readouterr().out
