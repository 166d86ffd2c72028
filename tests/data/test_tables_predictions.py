import csv
import io
from statistics import mean

import pytest

import mlp
from mlp.data.mnist import mnist
from mlp.data.tables.example import PENGUINS
from mlp.data.tables.files import read_table
from mlp.errors import LabError
from mlp.spreadsheets import csv_bytes
from mlp.training.table_predictions import predict_row, predict_table

ROWS = list(csv.reader(PENGUINS.read_text().splitlines()))


@pytest.fixture(scope="module")
def models():
    return [mlp.train(data="penguins", seed=seed, device="cpu") for seed in range(5)]


def predict(model, rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return predict_table(model, read_table(text.getvalue().encode(), "new.csv"))


def rows_in(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_penguins_are_learnt_untouched(models):
    assert mean(model.test_accuracy for model in models) >= 0.9


def test_columns_are_matched_by_name_or_position(models, tmp_path):
    mlp.save(models[0], tmp_path / "model.safetensors")
    model = mlp.load(tmp_path / "model.safetensors")
    expected = predict(model, ROWS)
    right = [answer == row[0] for answer, row in zip(expected.answers, ROWS[1:], strict=True)]
    assert mean(right) > 0.95
    assert expected.notes == []
    backwards = [[cell.upper() for cell in reversed(row)] for row in ROWS]
    for rows in backwards, ROWS[1:], [row[1:] for row in ROWS[1:]]:
        assert predict(model, rows).confidences == expected.confidences


@pytest.mark.parametrize("row", [1, 4, 200], ids=["Adelie", "gaps", "Gentoo"])
def test_one_row_agrees_with_the_form(models, row):
    cells = zip(ROWS[0][1:], ROWS[row][1:], strict=True)
    form = {n: None if c == "NA" else float(c) if c[0].isdigit() else c for n, c in cells}
    best = float(predict_row(models[0], form).max())
    for rows in [ROWS[0], ROWS[row]], [ROWS[row]], [ROWS[row][1:]]:
        assert predict(models[0], rows).confidences == pytest.approx([best])


def test_missing_columns_are_named(models):
    with pytest.raises(LabError, match="lacks 2 columns: 'sex', 'year'"):
        predict(models[0], [row[:-2] for row in ROWS])
    with pytest.raises(LabError, match="add a header"):
        predict(models[0], [row[:4] for row in ROWS[1:]])


def test_strange_cells_are_gaps_and_are_reported_and_kept(models):
    rest = ["18.70", "181", "3750", "male", "2007"]
    rows = [ROWS[0][1:], ["=Atlantis()", "long", *rest], ["", "", *rest], ["Dream", "3910", *rest]]
    predictions = predict(models[0], rows)
    assert predictions.confidences[0] == pytest.approx(predictions.confidences[1])
    unseen, unreadable, far = predictions.notes
    assert "'=Atlantis()'" in unseen
    assert "'long'" in unreadable
    assert "check the unit of 1 number" in far
    header, first, *_ = rows_in(predictions.to_csv())
    assert header == [*rows[0], "prediction", "confidence"]
    assert first[:-1] == ["'=Atlantis()", "long", *rest, predictions.answers[0]]


def test_a_model_of_pictures_reads_a_table_of_pixels(quick_model):
    pixels = mnist().test.inputs[:5]
    rows = [[f"pixel{index}" for index in range(784)], *pixels.tolist()]
    assert predict(quick_model, rows).answers == quick_model.predict(pixels)
    with pytest.raises(LabError, match="784 columns"):
        predict(quick_model, ROWS)


def test_text_cannot_become_a_formula_and_numbers_stay_numbers():
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "＝1"]
    assert rows_in(csv_bytes(formulas, [formulas])) == [[f"'{text}" for text in formulas]] * 2
    row = [-1.5, "-1,5", "-2e-3", "企鹅", None, "a;=1"]
    assert rows_in(csv_bytes([], [row]))[1] == ["-1.5", "-1,5", "-2e-3", "企鹅", "", "a;'=1"]
