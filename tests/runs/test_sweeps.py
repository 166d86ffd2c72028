import re

import numpy as np
import pytest

import mlp
from mlp.runs.luck import difference, verdict
from mlp.runs.sweeps import grid_trials, read_values, repeat_trials, start_sweep, sweeps_of
from mlp.training.presets import adjust
from tests.support import settled, small, train_in_slices, wait_until


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("lr", "0.1 0.3", ["0.1", "0.3"]),
        ("lr", "0.1,0.3,1", ["0.1", "0.3", "1"]),
        ("lr", " 0,1; 0,3; ", ["0.1", "0.3"]),
        ("lr", "1e-3, 0.001, 0,5", ["0.001", "0.5"]),
        ("hidden", "none 64 256,128", ["none", "64", "256,128"]),
        ("hidden", "32, 64", ["32", "64"]),
        ("hidden", "32, 16; 64", ["32,16", "64"]),
        ("activation", "ReLU, Tanh", ["relu", "tanh"]),
    ],
)
def test_values_as_people_type_them(name, text, values):
    assert read_values(name, text) == values


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("lr", "0.1", "2 to 20"), ("lr", "0.1 fast", "not 'fast'"), ("rl", "1 2", "no setting")],
)
def test_bad_values_are_named(name, text, message):
    with pytest.raises(mlp.LabError, match=message):
        read_values(name, text)


def test_a_sweep_ranks_by_validation_accuracy(lab):
    axes = {"lr": ["0.00001", "0.2", "1000"], "hidden": ["8", "32"]}
    sweep = start_sweep(lab, "ada", grid_trials(small(), axes))
    wait_until(lambda: not sweep.is_active)
    ranking = sweep.ranking()
    assert ranking[0].place == {"lr": "0.2", "hidden": "32"}
    assert (
        ranking[0].accuracy == train_in_slices(sweep.best_run().plan).progress.validation.accuracy
    )
    assert [cell.diverged for cell in ranking] == [0, 0, 0, 0, 1, 1]
    assert verdict(sweep) == ""


def test_cancelling_keeps_only_what_finished(lab):
    sweep = start_sweep(lab, "bob", grid_trials(small(), {"epochs": ["1", "9000", "9001", "9002"]}))
    settled(sweep.runs[0])
    assert sweep.runs[3].progress is None  # it waits for its turn
    sweep.cancel(lab)
    assert sweeps_of(lab, "bob")[0].runs == sweep.runs[:1]


def test_luck_is_told_from_a_real_difference(lab):
    good, twin, poor = (
        settled(lab.start("cy", adjust(small(), change), "full"))
        for change in ({}, {"lr": 0.2001}, {"lr": 0.001})
    )
    real = start_sweep(lab, "cy", repeat_trials({"poor": poor, "good": good}, 3))
    luck = start_sweep(lab, "cy", repeat_trials({"good": good, "twin": twin}, 3))
    wait_until(lambda: not (real.is_active or luck.is_active))
    assert verdict(real).startswith("It is not luck: good beats poor by")
    assert re.search("It could be luck|cannot tell", verdict(luck))
    assert {run.plan.settings.seed for run in real.runs} == {1, 2, 3}


def test_the_interval_is_wrong_about_one_time_in_twenty():
    random = np.random.default_rng(0)
    pairs = [(random.normal(0.9, 0.01, 5), random.normal(0.9, 0.03, 5)) for _ in range(400)]
    assert 8 <= sum(difference(a, b, 10_000).is_real for a, b in pairs) <= 32
    assert not difference([1.0] * 5, [0.98] * 5, examples=50).is_real
    assert difference([1.0] * 5, [0.9] * 5, examples=50).is_real
