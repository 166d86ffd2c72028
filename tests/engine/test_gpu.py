from dataclasses import replace

import pytest
import torch

import mlp
from mlp.network.activations import ACTIVATIONS
from mlp.runs.run import Status
from mlp.training import randomness
from mlp.training.plan import Plan
from mlp.training.presets import PRESETS
from tests.support import small, train_in_slices, wait_until

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

EVERYTHING_ON = {"dropout": 0.2, "elastic": 0.5, "l2": 1e-4, "patience": 100}


def test_random_numbers_are_the_cpus():
    cpu, gpu = (randomness.uniform(3, "a", range(5, 999), 7, d) for d in ("cpu", "cuda"))
    assert torch.equal(cpu, gpu.cpu())


@pytest.mark.parametrize(
    "changes",
    [
        *({"activation": name} for name in ACTIVATIONS),
        {"optimiser": "sgd"},
        {"optimiser": "adam", "lr": 0.003, "activation": "tanh"},
        {"hidden": ()},
    ],
    ids=str,
)
def test_the_first_steps_match_the_cpu_within_rounding(changes):
    cpu, gpu = (
        train_in_slices(
            Plan.start(small(device=device, epochs=2, **EVERYTHING_ON | changes)).with_rate(9, 0.01)
        )
        for device in ("cpu", "cuda")
    )
    assert (cpu.vectors[0] - gpu.vectors[0]).norm() / cpu.vectors[0].norm() < 1e-4


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize("hidden", [(24, 16), (1024, 512)])
def test_slicing_never_changes_the_weights(precision, hidden):
    settings = small(device="cuda", hidden=hidden, precision=precision, **EVERYTHING_ON)
    plan = Plan.start(settings).with_rate(21, 0.05)
    sliced = train_in_slices(plan, (1, 2, 15, 16, 21, 40))
    assert torch.equal(train_in_slices(plan).vectors, sliced.vectors)


def test_pause_resume_and_a_changed_rate_on_a_worker(lab):
    run = lab.start("someone", small(device="cuda"), pace="full", paused=True)
    run.one_epoch()
    wait_until(lambda: run.status is not Status.TRAINING)
    run.change_rate(0.05)
    run.resume()
    wait_until(lambda: not run.is_active)
    assert run.device_name.startswith("GPU (")
    assert run.plan.changes == ((16, 0.05),)
    assert torch.equal(run.model().network.parameters, train_in_slices(run.plan).vectors[0])


def test_auto_takes_the_gpu_only_when_it_pays():
    assert Plan.start(PRESETS["default"].settings).hardware.device == "cuda"
    assert Plan.start(replace(small(), device="auto")).hardware.device == "cpu"


def test_a_model_trained_on_the_gpu_predicts_on_the_cpu(tmp_path):
    mlp.save(mlp.train("quick", device="cuda"), tmp_path / "model.safetensors")
    assert mlp.load(tmp_path / "model.safetensors").predict(mlp.mnist().test.inputs[:3]) == [*"721"]
