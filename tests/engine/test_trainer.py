import re
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from torch.nn import functional

import mlp
from mlp.training.evaluation import Score, score
from mlp.training.fit import fit
from mlp.training.history import MOST_POINTS, History, Point
from mlp.training.plan import Plan
from mlp.training.progress import Ending
from mlp.training.settings import Settings
from mlp.training.snapshots import MOST_SNAPSHOT_BYTES, layer_statistics, snapshot_steps
from mlp.training.trainer import Trainer
from tests.support import small, train_in_slices

EVERYTHING_ON = {"dropout": 0.2, "elastic": 0.5, "l1": 1e-5, "l2": 1e-4, "patience": 20}


def train(**changes):
    return fit(Plan.start(small(**changes)))


@hypothesis_settings(max_examples=12)
@given(
    st.lists(st.integers(0, 48), min_size=1, max_size=4).map(sorted),
    st.sampled_from([("sgd", 0.3), ("nesterov", 0.1), ("adam", 0.003)]),
    st.sampled_from(["float32", "bfloat16"]),
)
def test_slicing_never_changes_the_weights(stops, optimiser_and_rate, precision):
    optimiser, lr = optimiser_and_rate
    settings = small(optimiser=optimiser, lr=lr, precision=precision, **EVERYTHING_ON)
    plan = Plan.start(settings).with_rate(21, lr / 2)
    whole, sliced = train_in_slices(plan), train_in_slices(plan, stops)
    assert torch.equal(whole.vectors, sliced.vectors)
    assert replace(whole.progress, seconds=0) == replace(sliced.progress, seconds=0)


def test_training_leaves_the_calling_program_alone():
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    model = train(**EVERYTHING_ON)
    assert torch.equal(torch.get_rng_state(), state)
    assert torch.get_num_threads() == threads
    model.network.weights[0].mul_(2)  # an inference tensor would refuse


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"lr": 0.1},
        {"schedule": "constant"},
        {"shuffle": False},
        {"init": "he"},
        {"init_scale": 1},
        {"zero_output": True},
        {"l1": 1e-4},
        {"l2": 1e-3},
        {"dropout": 0.1},
        {"label_smoothing": 0},
        {"augmentation": 0},
        {"elastic": 1},
        {"styles": 0.3},
        {"input_divisor": 256},
        {"centre": False},
        {"precision": "bfloat16"},
    ],
    ids=str,
)
def test_each_setting_has_an_effect_and_still_learns(change):
    changed = train(**change)
    assert not torch.equal(changed.network.parameters, train().network.parameters)
    assert changed.validation_accuracy > 0.25


def test_rate_warms_up_decays_and_follows_changes():
    plan = Plan.start(small(train_size=640, epochs=10, lr=1))
    rates = [plan.rate(step) for step in (0, 9, 55, 99)]
    assert rates == pytest.approx([0.1, 1, 0.5, 1 / 90])
    changed = plan.with_rate(55, 3).with_rate(55, 2)
    assert (changed.rate(54), changed.rate(55)) == (plan.rate(54), 1.0)
    assert changed.changes == ((55, 2),)
    assert changed.with_rate(55, 1).changes == ()


def test_curves_show_plain_loss_whatever_the_regularisers():
    model = train(dropout=0.3, l2=0.001, label_smoothing=0.3)
    point, data = model.history.points[-1], mlp.mnist()
    for got, examples in [
        (point.train, data.train[:1000]),
        (point.validation, data.validation.sample(1000)),
        (model.history.epochs[-1].validation, data.validation),
    ]:
        plain = functional.nll_loss(model.probabilities(examples.inputs).log(), examples.labels)
        assert got.loss == pytest.approx(plain.item(), rel=1e-4)
    assert [epoch.step for epoch in model.history.epochs] == [16, 32, 48]


def test_a_run_ends_at_its_target():
    model = train(epochs=50, target_accuracy=0.8)
    *earlier, last = (epoch.validation.accuracy for epoch in model.history.epochs)
    assert model.progress.ending is Ending.TARGET
    assert max(earlier) < 0.8 <= last


def test_early_stopping_waits_twice_the_last_improvement_and_keeps_the_best():
    model = train(epochs=500, patience=20, train_size=200, schedule="constant", augmentation=0)
    patience, best = 20, 1.0
    for step, validation in model.history.epochs:
        if 1 - validation.accuracy < 0.995 * best:
            patience = max(patience, 2 * step)
        best = min(best, 1 - validation.accuracy)
    assert (model.progress.ending, model.progress.step) == (Ending.PATIENCE, patience)
    kept = score(model.network, model.scaling, mlp.mnist().validation).accuracy
    assert kept == model.validation_accuracy == pytest.approx(1 - best)
    assert kept > model.history.epochs[-1].validation.accuracy


@pytest.mark.parametrize(
    "changes",
    [
        {"lr": 2},
        {"lr": 1000},
        {"lr": 5, "activation": "linear"},
        {"lr": 0.3, "optimiser": "adam"},
        {"input_divisor": 1},
    ],
    ids=str,
)
def test_a_diverged_run_suggests_a_rate_that_works(changes):
    with pytest.raises(mlp.LabError, match="diverged") as caught:
        mlp.train("quick", **changes)
    suggested = float(re.search(r"learning rate of (\S+) instead", str(caught.value))[1])
    assert mlp.train("quick", **changes | {"lr": suggested}).validation_accuracy > 0.85


def test_divergence_is_found_at_the_same_step_however_sliced():
    plan = Plan.start(small(lr=30))
    whole, sliced = train_in_slices(plan).progress, train_in_slices(plan, range(20)).progress
    assert (whole.ending, whole.step, whole.test) == (Ending.DIVERGED, sliced.step, None)


def test_all_zero_weights_fail_without_diverging():
    model = train(init="zeros", activation="sigmoid")
    assert model.validation_accuracy < 0.3
    torch.testing.assert_close(model.network.weights[0][:, 0], model.network.weights[0][:, 1])


def test_history_stays_bounded_and_keeps_both_ends():
    history = History()
    for step in range(5000):
        history += History(points=(Point(step, Score(1, 1), Score(1, 1), 0),))
    steps = [point.step for point in history.points]
    assert len(steps) <= MOST_POINTS
    assert steps[:5] == [0, 1, 2, 3, 4]
    assert steps[-1] == 4999


def test_snapshots_start_dense_and_respect_their_cap():
    assert snapshot_steps(Plan.start(Settings()), 40)[:5] == [0, 1, 2, 3, 4]
    huge = Settings(hidden=(4096, 4096))
    assert (len(snapshot_steps(Plan.start(huge), 40)) + 1) * 8 * 20e6 < MOST_SNAPSHOT_BYTES


def test_snapshot_statistics_describe_each_layer():
    trainer = Trainer(Plan.start(small()))
    trainer.network.biases[0][:6] = -100
    first, _, output = layer_statistics(trainer.network, trainer.scaling, trainer.examples)
    assert first.stuck_share == 6 / 24
    assert first.weights == pytest.approx(trainer.network.weights[0].std().item(), rel=0.001)
    assert first.gradients > 0
    assert output.activations < 0.05  # all ten probabilities start near 0.1
