import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlp
from mlp import LabError
from mlp.training.kinds import Choice, Number, PointList, Several, Switch
from mlp.training.presets import PRESETS, adjust, differences, rate_notice
from mlp.training.settings import SETTINGS, Settings


def values_of(kind):
    if isinstance(kind, Number):
        return (st.integers if kind.whole else st.floats)(kind.low, kind.high)
    if isinstance(kind, Choice):
        return st.sampled_from(list(kind.labels))
    if isinstance(kind, Several):
        return st.lists(st.sampled_from(list(kind.labels)))
    if isinstance(kind, PointList):
        return st.lists(
            st.tuples(st.floats(-3, 3), st.floats(-3, 3), st.integers(0, 2)), max_size=4
        )
    return st.booleans() if isinstance(kind, Switch) else st.lists(st.integers(1, 900), max_size=8)


@given(
    st.sampled_from(list(PRESETS.values())),
    st.fixed_dictionaries({}, optional={n: values_of(s.kind) for n, s in SETTINGS.items()}),
)
def test_any_settings_survive_being_written_as_text(preset, values):
    settings = Settings(**values)
    assert adjust(preset.settings, differences(preset.settings, settings)) == settings


@given(st.sampled_from(list(SETTINGS)), st.text(max_size=12) | st.floats() | st.none())
def test_anything_is_either_accepted_or_refused_by_name(name, value):
    try:
        settings = Settings(**{name: value})
    except LabError as error:
        assert f"({name})" in str(error)
    else:
        assert Settings(**{name: settings.text(name)}) == settings


@pytest.mark.parametrize(
    ("text", "widths"),
    [
        *[(text, (256, 128)) for text in ("256,128", " 256, 128 ", "256 128", "256-128")],
        ("[256, 128]", (256, 128)),
        ("64,", (64,)),
        ("None", ()),
        ("", ()),
    ],
)
def test_hidden_layers_as_people_type_them(text, widths):
    assert Settings(hidden=text).hidden == widths


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hidden": "-5"}, "each from 1 to 4,096"),
        ({"hidden": "1,000"}, "each from 1 to 4,096"),
        ({"hidden": [8] * 9}, "up to 8 widths"),
        ({"hidden": [4096] * 3}, "limit is 25,000,000"),
        ({"lr": "nan"}, r"Learning rate \(lr\) must be a number from 0.000001 to 1,000"),
        ({"epochs": 2.5}, "a whole number from 1 to 10,000"),
        ({"activation": "swish"}, "one of relu, leaky-relu"),
        ({"epoch": 3}, "no setting 'epoch'. Try epochs"),
    ],
)
def test_a_bad_setting_is_named_with_its_range(changes, message):
    with pytest.raises(LabError, match=message):
        adjust(Settings(), changes)


@pytest.mark.parametrize(
    ("typed", "name"), [("ReLU", "relu"), ("Leaky ReLU", "leaky-relu"), ("none", "linear")]
)
def test_activation_names_as_people_type_them(typed, name):
    assert Settings(activation=typed).activation == name


def test_a_new_optimiser_brings_its_rate_and_says_so():
    changes = {"optimiser": "adam"}
    adam = adjust(Settings(), changes)
    assert rate_notice(Settings(), adam, changes) == "Learning rate set to 0.003, which suits Adam."
    changes |= {"lr": 0.5}
    assert adjust(Settings(), changes).lr == 0.5
    assert rate_notice(Settings(), adjust(Settings(), changes), changes) is None


def test_a_small_batch_brings_a_rate_that_it_can_take():
    changes = {"batch_size": 8}
    assert "with batches of 8" in rate_notice(Settings(), adjust(Settings(), changes), changes)
    assert mlp.train("quick", train_size=8000, **changes).validation_accuracy > 0.94
    assert mlp.train("classic", optimiser="nesterov", epochs=1).validation_accuracy > 0.9
    assert adjust(Settings(), {"batch_size": 64}).lr == Settings().lr
