"""One seed of each promise. benchmarks/accuracy.py runs several, and times them."""

import pytest

import mlp
from mlp.network.activations import ACTIVATIONS
from mlp.network.optimisers import OPTIMISERS


def test_quick_reaches_98(quick_model):
    assert quick_model.test_accuracy >= 0.98


def test_default_reaches_99():
    assert mlp.train().test_accuracy >= 0.99


def test_tiny_reaches_95():
    assert mlp.train("tiny").test_accuracy >= 0.95


def test_classic_follows_the_theano_tutorial():
    epochs = mlp.train("classic", epochs=5).history.epochs
    errors = [100 * (1 - epoch.validation.accuracy) for epoch in epochs]
    assert errors == pytest.approx([9.62, 8.61, 8.00, 7.60, 7.30], abs=0.3)


@pytest.mark.parametrize(
    "change",
    [
        *({"activation": name} for name in ACTIVATIONS if name not in ("relu", "linear")),
        *({"optimiser": name} for name in OPTIMISERS if name != "nesterov"),
        {"hidden": 32},
        {"hidden": 2048},
    ],
    ids=str,
)
def test_the_first_things_that_people_try_reach_95(change):
    assert mlp.train(target_accuracy=0.955, **change).validation_accuracy >= 0.95
