import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

import mlp
from mlp.data.generation import generate
from mlp.data.styles import NOT_A_DIGIT, styled_digits
from mlp.reading.explanation import evidence, nearest_training_digits
from mlp.reading.reader import Reader
from mlp.runs.ready_made import ready_made
from mlp.training.presets import PRESETS
from tests.reading.samples import write

coordinates = st.floats(-1e6, 1e6) | st.integers(0, 3)


@hypothesis_settings(max_examples=40)
@given(
    st.lists(st.text("0123456789", min_size=1, max_size=6), min_size=1, max_size=3).map(" ".join),
    st.floats(0.01, 5000),
    st.floats(-900, 900),
    st.floats(12, 200),
)
def test_text_is_read_at_any_size_place_and_spacing(text, size, place, gap):
    assert mlp.read(write(text, size, place, -place, gap)).text == text


@given(st.lists(st.lists(st.tuples(coordinates, coordinates), max_size=5), max_size=6))
def test_any_strokes_give_a_reading(strokes):
    reading = mlp.read(strokes)
    assert all(0.099 < digit.confidence <= 1 for digit in reading.digits)
    assert len(reading.text.replace(" ", "")) == len(reading.digits)


def test_stroke_order_and_stray_dots_do_not_matter():
    assert mlp.read([*write("4578")[::-1], [[400, 95]], [[-30, 10], [-29, 11]]]).text == "4578"


def test_a_box_round_a_digit_is_not_read():
    boxes = [[[x, -30], [x + 120, -30], [x + 120, 130], [x, 130], [x, -30]] for x in (-30, 110)]
    assert mlp.read(write("31", gap=80) + boxes).text == "31"


def test_a_sloping_line_stays_one_line():
    strokes = [[[x, y + 0.22 * x] for x, y in stroke] for stroke in write("20483 96352")]
    assert mlp.read(strokes).text == "20483 96352"


@pytest.mark.parametrize("strokes", [[], [[]], [[[5, 5]]]])
def test_nothing_or_a_dot_is_no_digit(strokes):
    assert mlp.read(strokes).text == ""


@pytest.mark.parametrize(
    ("digit", "strokes"),
    [
        ("1", [[[5, 30], [32, 0], [31, 100]], [[4, 100], [60, 101]]]),
        ("0", [*write("0"), [[52, 5], [8, 96]]]),
        ("4", [[[44, 100], [45, 0], [0, 68], [66, 67]]]),
    ],
    ids=["footed", "slashed", "closed"],
)
def test_styles_that_mnist_lacks(digit, strokes):
    assert mlp.read(strokes).text == digit


def test_the_stored_styles_are_what_the_outlines_draw():
    pixels, labels = generate(300)
    stored = styled_digits()[:300]
    assert labels.tolist() == stored.labels.tolist()
    assert np.abs(pixels - stored.inputs.float().numpy()).mean() < 0.5
    assert set(labels) == set(range(NOT_A_DIGIT + 1))
    assert PRESETS["default"].settings.styles > 0
    assert ready_made().settings.styles > 0


def test_confidence_is_calibrated(quick_model):
    test = mlp.mnist().test
    for model, tolerance in ((ready_made(), 0.01), (quick_model, 0.06)):
        confidence, answers = Reader(model).probabilities(list(test.inputs.numpy())).max(dim=1)
        accuracy = (answers == test.labels).float().mean()
        assert abs(confidence.mean() - accuracy) < tolerance
        assert model.probabilities(test.inputs).amax(dim=1).mean() < 0.92


def test_evidence_adds_up_to_the_lead(quick_model):
    pixels = mlp.read(write("7")).digits[0].pixels
    average = (quick_model.scaling.centre * 255).numpy()
    lead, start = (s[7] - s[2] for s in quick_model.trace([pixels.ravel(), average]).scores)
    shares = evidence(quick_model, pixels, answer=7, rival=2)
    assert float(shares.sum()) == pytest.approx(float(lead - start), abs=0.15)


def test_nearest_digits_come_only_from_those_trained_on(quick_model):
    digit = mlp.mnist().train.inputs[30_000]
    pixels = digit.view(28, 28).numpy()
    assert torch.equal(nearest_training_digits(quick_model.settings, pixels, 3).inputs[0], digit)
    few = mlp.train("quick", train_size=10).settings
    assert set(nearest_training_digits(few, pixels, 8).labels.tolist()) <= {*range(6), 9}
