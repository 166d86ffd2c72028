"""Each diagnosis, on a real run that has the fault."""

import pytest

from mlp.training.diagnosis import diagnose
from mlp.training.plan import Plan
from mlp.training.presets import adjust, preset_settings
from mlp.training.snapshots import layer_statistics
from mlp.training.trainer import Trainer

DEEP = (32,) * 8


def watch(preset, changes, until=10**9):
    """The findings at many moments of a run, and its last validation accuracy."""
    plan, findings = Plan.start(adjust(preset_settings(preset), changes)), []
    with plan.hardware.in_use():
        trainer = Trainer(plan)
        history = trainer.measure()
        while not trainer.progress.ending and trainer.progress.step < until:
            history += trainer.advance(int(1.15 * trainer.progress.step) + 1)
            history += trainer.measure()
            layers = layer_statistics(trainer.network, trainer.scaling, trainer.examples)
            findings.append(diagnose(plan, trainer.progress, history, layers))
    return findings, history.points[-1].validation.accuracy


@pytest.mark.parametrize(
    ("name", "preset", "changes"),
    [
        ("Rate too high", "quick", {"lr": 20}),
        ("Rate too high", "quick", {"lr": 1.5, "activation": "tanh", "schedule": "constant"}),
        ("Rate too high", "playground", {"lr": 1}),
        ("Rate too low", "quick", {"lr": 0.0003}),
        ("Rate too low", "playground", {"lr": 0.0001}),
        ("Overfitting", "quick", {"train_size": 300, "epochs": 50, "hidden": 64}),
        (
            "Overfitting",
            "playground",
            {"data": "moons", "noise": 0.6, "train_share": 0.1, "epochs": 900},
        ),
        ("Vanishing gradients", "quick", {"hidden": DEEP, "activation": "sigmoid"}),
        ("Vanishing gradients", "quick", {"hidden": DEEP, "activation": "tanh", "init_scale": 0.1}),
        ("Dead ReLUs", "quick", {"optimiser": "adam", "lr": 0.05, "schedule": "constant"}),
        ("Dead ReLUs", "playground", {"activation": "relu", "lr": 0.3}),
        ("Saturated neurons", "quick", {"activation": "tanh", "init_scale": 30, "lr": 0.05}),
        ("Identical neurons", "quick", {"init": "zeros"}),
        ("Identical neurons", "quick", {"init": "zeros", "activation": "sigmoid"}),
    ],
    ids=str,
)
def test_a_fault_is_named_and_its_remedy_helps(name, preset, changes):
    findings, accuracy = watch(preset, changes)
    (remedy,) = [finding.remedy for finding in findings[-1] if finding.name == name]
    assert watch(preset, changes | remedy)[1] > accuracy


@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        *((preset, {}) for preset in ("default", "quick", "tiny", "classic", "playground")),
        *(("quick", {"activation": name}) for name in ("tanh", "sigmoid", "gelu", "leaky-relu")),
        *(("quick", {"optimiser": name}) for name in ("sgd", "adam")),
        ("quick", {"hidden": ()}),
        ("quick", {"dropout": 0.3, "l2": 0.0001}),
        *(("playground", {"data": name}) for name in ("circle", "xor", "clusters", "spiral3")),
    ],
    ids=str,
)
def test_a_healthy_run_never_gets_one(preset, changes):
    findings, _ = watch(preset, changes, until=2000)
    assert [finding.name for at_once in findings for finding in at_once] == []
