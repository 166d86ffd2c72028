import csv
import json
import zipfile

import pytest

import mlp
from mlp.cli import main
from mlp.data.tables.example import PENGUINS


def test_a_table_is_trained_on_predicted_and_exported(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert main(["train", "--data", str(PENGUINS), "--json", "--out", "m.safetensors"]) == 0
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    assert "Label column: species" in printed.err
    assert result["classes"] == ["Adelie", "Chinstrap", "Gentoo"]
    assert result["test_accuracy"] > 0.9 > 0.5 > result["guessing_accuracy"] > 0.4
    assert main(["export", "m.safetensors", "--to", "m.zip"]) == 0
    assert "train.py" in zipfile.ZipFile("m.zip").namelist()
    assert main(["export", "m.safetensors", "--to", "m.safetensors"]) == 1
    capsys.readouterr()

    monkeypatch.setenv("MLP_LAB_HOME", str(tmp_path / "another computer"))
    assert main(["predict", str(PENGUINS), "--model", "m.safetensors"]) == 0
    rows = list(csv.DictReader(capsys.readouterr().out.lstrip("\ufeff").splitlines()))
    assert sum(row["prediction"] == row["species"] for row in rows) > 335


def test_python_takes_a_file_and_a_label():
    assert mlp.train(data=PENGUINS, label="SEX", epochs=1).classes == ("female", "male")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("train --data birds.csv", "with --label. The columns are: bird, island"),
        ("train --data birds.csv --label bill_length_mm", "birds.csv: "),
        ("train --data absent.csv", "There is no file or folder absent.csv"),
        ("train --data penguins --label sex", "Only a table's file has a label"),
        ("train --data table-100-4-3-0123456789abcdef", "not stored here"),
        ("sweep --vary lr 0.1", "Give 2 to 20 different values"),
        ("sweep --vary data mnist penguins", "cannot be varied"),
        ("sweep --vary lr 1 2 --vary l1 0 1 --vary l2 0 1", "one setting or two"),
    ],
)
def test_a_mistake_is_named(capsys, monkeypatch, tmp_path, flags, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "birds.csv").write_text(PENGUINS.read_text().replace("species", "bird"))
    assert main(flags.split()) == 1
    assert message in capsys.readouterr().err


def test_a_sweep_prints_its_ranking_and_saves_the_best(capsys, tmp_path):
    flags = "--preset quick --train-size 1000 --vary lr=0.0001,0.3 --vary hidden 4 32,16 --json"
    assert main(["sweep", *flags.split(), "--out", str(tmp_path / "best")]) == 0
    ranking = json.loads(capsys.readouterr().out)["ranking"]
    assert len(ranking) == 4
    assert ranking[0]["settings"]["lr"] == 0.3
    assert ranking[0]["validation_accuracy"] == mlp.load(tmp_path / "best").validation_accuracy
