import numpy as np
import pytest
import torch

from mlp.data.catalogue import penguins
from mlp.data.dataset import Kind
from mlp.data.mnist import mnist
from mlp.data.tables import limits
from mlp.data.tables.encoding import table_dataset
from mlp.data.tables.example import PENGUINS
from mlp.data.tables.files import read_table
from mlp.data.tables.numbers import read_numbers
from mlp.data.tables.understanding import guess_label, understand
from mlp.errors import LabError

ROWS = 60
SIZES = np.random.default_rng(0).normal(size=ROWS).round(3).tolist()
SHUFFLED = np.random.default_rng(0).permutation(ROWS).tolist()


def table_of(**columns):
    """Short columns are repeated."""
    columns = {"size": SIZES, "label": "ab"} | columns
    rows = ([own[row % len(own)] for own in columns.values()] for row in range(ROWS))
    text = "\n".join("\t".join(map(str, row)) for row in [columns, *rows])
    return read_table(text.encode(), "table.tsv")


def test_the_preview_of_penguins():
    previews = understand(read_table(PENGUINS.read_bytes(), "penguins.csv"), "species")
    assert [preview[:3] for preview in previews[:3]] == [
        ("species", "label", "3 classes"),
        ("island", "category", "3 values"),
        ("bill_length_mm", "number", "32.1 to 59.6; 2 gaps filled"),
    ]
    assert penguins().profile == (Kind.TABLE, 241, 10, 3)


def test_statistics_come_from_the_training_part_only():
    before = table_dataset(table_of(colour=["red", "red", "blue"]), "label")
    size = before.columns[0]
    trained = (before.train.inputs[:, 0].double() * size.deviation + size.mean).numpy().round(3)
    assert (size.mean, size.deviation) == pytest.approx((trained.mean(), trained.std()))

    held_out = [row for row in range(ROWS) if SIZES[row] not in trained]
    sizes, colours = list(SIZES), ["red", "red", "blue"] * 20
    for row in held_out:
        sizes[row], colours[row] = 1000 + row, "green"
    sizes[held_out[0]] = "NA"
    after = table_dataset(table_of(size=sizes, colour=colours), "label")
    assert after.columns == before.columns
    assert after.columns[1].categories == ("red", "blue")
    assert [0, 1, 0] in (after.validation + after.test).inputs.tolist()


def test_rows_that_differ_only_in_unused_columns_stay_in_one_part():
    dataset = table_dataset(table_of(size=SIZES[:20], id=range(ROWS)), "label")
    parts = dataset.train, dataset.validation, dataset.test
    assert sum(len(part.inputs.unique()) for part in parts) == 20


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("bird", range(ROWS), "a running number"),
        ("bird", range(1, 21), "a running number"),
        ("bird", SHUFFLED, "a running number"),
        ("birdId", [7919 * each for each in SHUFFLED], "an identifier"),
        ("ring", [f"N{each}A" for each in SHUFFLED], "an identifier"),
        ("seen", ["2024-01-31", "2024-02-01 10:30"], "dates or times"),
        ("seen", ["31.01.2024", "1/2/24"], "dates or times"),
        ("seen", ["31 Jan 2024", "February 1, 2024"], "dates or times"),
        ("date", [45322, 45323], "dates or times"),
        ("region", ["Anvers", "anvers", ""], "always the same"),
        ("story", [f"It swam {each} miles today" for each in SHUFFLED], "free text"),
        ("blank", ["", "NA"], "empty"),
    ],
)
def test_columns_left_out_with_a_reason(name, values, reason):
    dataset = table_dataset(table_of(**{name: values}), "label")
    assert dataset.notes == (f"Left out '{name}': {reason}.",)
    assert dataset.features == 1


def test_the_row_numbers_of_a_sample_saved_from_pandas_are_left_out():
    rows = (f"{3 * row},{size},{row // 30}" for row, size in zip(SHUFFLED, SIZES, strict=True))
    table = read_table("\n".join([",size,label", *rows]).encode(), "sample.csv")
    assert table_dataset(table, "label").notes == ("Left out 'column 1': an identifier.",)


@pytest.mark.parametrize(
    ("values", "role", "detail"),
    [
        ([7919 * each for each in SHUFFLED], "number", "0 to 467221"),
        ([2, 3, 4, "5more"], "category", "4 values"),
        (["EU", "NA", "AS"], "category", "3 values"),
        (["None", "Mild", "NA"], "category", "2 values; 20 gaps filled"),
        (["Strongly agree with it", "Neither agree nor disagree"], "category", "2 values"),
    ],
)
def test_columns_that_are_kept(values, role, detail):
    assert understand(table_of(other=values), "label")[2][1:3] == (role, detail)


@pytest.mark.parametrize(
    ("written", "values", "note"),
    [
        (["$1,200.50", "(3)", "−4", "5-", "１２"], [1200.5, -3, -4, -5, 12], ""),
        (["12,5 %", "1.234%", "1 000"], [12.5, 1234, 1000], ""),
        (["5 kg", "6kg", "700 g"], [5, 6, np.nan], "such as '700 g'"),
        (["900", "800", "5k"], [900, 800, np.nan], "such as '5k'"),
        (["1", "inf", "#DIV/0!"], [1, np.nan, np.nan], "20 cells could not be read"),
        (["1,234", "950"], [1234, 950], "'1,234' was read as 1234"),
    ],
)
def test_numbers_as_people_write_them(written, values, note):
    table = table_of(size=written)
    numbers = read_numbers(table.cells["size"], table)
    np.testing.assert_array_equal(numbers.values[: len(values)], values)
    assert note in numbers.notes("size")[0] if note else not numbers.notes("size")


@pytest.mark.parametrize(
    ("labels", "classes", "unlabelled"),
    [
        (["None", "NA", "Mild"], ("Mild", "NA", "None"), 0),
        (["a", "b"] * 14 + ["NA", ""], ("a", "b"), 4),
        (["10", "2.0", "1", "1.0", "NA"], ("1", "2", "10"), 12),
        (["Cat", "Cat", "cat ", "Dog", "?"], ("Cat", "Dog"), 12),
        (["+", "-"], ("+", "-"), 0),
    ],
)
def test_classes(labels, classes, unlabelled):
    dataset = table_dataset(table_of(label=labels), "label")
    assert (dataset.classes, dataset.examples) == (classes, ROWS - unlabelled)
    assert (f"Left out {unlabelled} rows with no label" in str(dataset.notes)) == bool(unlabelled)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"label": SIZES}, "continuous"),
        ({"label": [100 + 3 * each for each in range(25)]}, "continuous"),
        ({"label": "a"}, "only one class"),
        ({"label": [""]}, "is empty"),
        ({"size": [1, 2, 3]}, "too few examples"),
        ({"size": range(ROWS)}, "no column to learn from.*running number"),
    ],
)
def test_refusals_name_the_cause(columns, cause):
    with pytest.raises(LabError, match=cause):
        table_dataset(table_of(**columns), "label")


def test_the_encoded_size_is_limited_and_columns_can_be_left_out(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ENCODED_VALUES", 200)
    table = table_of(colour="rgb")
    with pytest.raises(LabError, match="60 rows would have 4 inputs"):
        table_dataset(table, "label")
    assert table_dataset(table, "label", ["Colour"]).notes == ("Left out 'colour': as you asked.",)


@pytest.mark.parametrize("layout", ["Kaggle's, with an id", "0 to 1, no header"])
def test_784_columns_are_pictures(layout):
    digits = mnist().test[:40]
    pairs = list(zip(digits.labels.tolist(), digits.inputs.tolist(), strict=True))
    if "Kaggle" in layout:
        rows = [["id", "label", *(f"pixel{index}" for index in range(784))]]
        rows += [[index, label, *pixels] for index, (label, pixels) in enumerate(pairs)]
    else:
        rows = [[label, *(round(each / 255, 4) for each in pixels)] for label, pixels in pairs]
    table = read_table("\n".join(",".join(map(str, row)) for row in rows).encode(), "digits.csv")
    dataset = table_dataset(table, guess_label(table))
    every = dataset.train + dataset.validation + dataset.test
    assert (dataset.columns, every.inputs.dtype) == ((), torch.uint8)
    names = [int(dataset.classes[label]) for label in every.labels]
    assert sorted(zip(names, every.inputs.tolist(), strict=True)) == sorted(pairs)
