"""Saved runs, with real workers, real files and real kills."""

import os
import random
import resource
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
import torch

import mlp
from mlp.runs.allowance import Allowance
from mlp.runs.lab import Lab
from mlp.runs.run import Status
from mlp.runs.sweeps import grid_trials, start_sweep, sweeps_of
from mlp.storage import data_folder
from mlp.training.presets import adjust
from mlp.training.progress import Ending
from mlp.training.settings import Settings
from tests.support import settled, small, train_in_slices, wait_until

# It saves without a rest, so that a kill is likely to land in the middle of a write.
DOOMED = """
from mlp.runs import keeper
from mlp.runs.lab import Lab
from tests.support import small, wait_until

keeper.SECONDS_BETWEEN_CHECKPOINTS, keeper.MOST_WRITING_SHARE = 0, 1e9
lab = Lab()
if not lab.runs("ada"):
    short = lab.start("ada", small(), "full")
    wait_until(lambda: short.is_saved)
    lab.start("ada", small(epochs=500, optimiser="adam", lr=0.003, dropout=0.1), "full")
run = lab.latest("ada")
first = run.step
wait_until(lambda: run.files.saved_progress and run.files.saved_progress.step > first)
print(first, flush=True)
input()
"""


def saved(run):
    wait_until(lambda: run.is_saved and not (run.files.is_in_scratch or run.unsaved))
    return run


def has_planned_weights(run):
    return torch.equal(run.model().network.parameters, train_in_slices(run.plan).vectors[0])


def test_killed_again_and_again_it_ends_in_the_same_weights():
    delays, resumed_at = random.Random(0), []
    for _ in range(2):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with psutil.Popen([sys.executable, "-c", DOOMED], **pipes) as server:
            resumed_at.append(int(server.stdout.readline()))
            time.sleep(delays.uniform(0, 0.2))
            children = server.children(recursive=True)
            server.kill()
        assert len(children) >= 2
        wait_until(lambda children=children: not any(map(is_alive, children)), 10)
    assert resumed_at[0] == 0 < resumed_at[1]

    with closing(Lab()) as lab:
        short, long = lab.runs("ada")
        assert short.is_saved
        assert resumed_at[1] < long.step < long.plan.total_steps
        assert saved(long).progress.ending is Ending.EPOCHS
        assert has_planned_weights(short)
        assert has_planned_weights(long)
        for step in long.statistics:
            assert long.files.read_snapshot(long.plan, step).isfinite().all()
        assert not list(data_folder().rglob("*.partial"))


def is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def test_what_is_saved_comes_back_and_damage_stays_where_it_is(quick_model):
    with closing(Lab()) as lab:
        whole, cut, flipped, missing, deleted = (
            saved(lab.start("ada", small(seed=seed), "full")) for seed in range(5)
        )
        whole.rename("  naïve \n 网络 ")
        lab.delete([deleted])
        paused = lab.start_from(whole, whole.checkpoint_steps()[3], small(), "full", paused=True)
        paused.one_epoch()
        settled(paused)
        points = adjust(Settings(), {"data": "xor", "epochs": 2})
        passing, kept = (settled(lab.start("ada", points, "full", page="playground")) for _ in "ab")
        kept.keep()
        sweep = start_sweep(lab, "ada", grid_trials(small(), {"lr": ["0.1", "0.2"]}))
        upload = lab.adopt("grace", quick_model, "mine")
        for run in (kept, upload, *sweep.runs):
            saved(run)
    assert not deleted.files.saved.path.exists()
    assert not passing.files.saved.path.exists()
    assert [f.name for f in sweep.runs[0].files.saved.path.iterdir()] == ["model.safetensors"]

    os.truncate(cut.files.saved.model_path, 5000)
    path = flipped.files.saved.model_path
    path.write_bytes(path.read_bytes()[:-4] + b"oops")
    missing.files.saved.model_path.unlink()
    with closing(Lab()) as lab:
        again = {run.id: run for run in lab.runs("ada")}
        assert again.keys() == {
            run.id for run in (whole, cut, flipped, missing, paused, kept, *sweep.runs)
        }
        run = again[whole.id]
        assert (run.label.name, run.history) == ("naïve 网络", whole.history)
        assert (run.progress, run.statistics) == (whole.progress, whole.statistics)
        assert has_planned_weights(run)
        for damaged, cause in [(cut, "not a whole"), (flipped, "checksum"), (missing, "no such")]:
            assert again[damaged.id].model() is None
            assert cause in again[damaged.id].failure
        assert sweeps_of(lab, "ada")[0].axes == {"lr": ["0.1", "0.2"]}
        assert lab.latest("grace", "upload").model().predict(mlp.mnist().test.inputs[0]) == ["7"]

        branch = again[paused.id]
        assert (branch.status, branch.step) == (Status.PAUSED, paused.step)
        branch.resume()
        assert torch.equal(saved(branch).model().network.parameters, run.model().network.parameters)

    (data_folder() / "lab.sqlite").write_bytes(b"not a database" * 100)
    with closing(Lab()) as lab:
        assert "was damaged" in lab.problems[0]
        assert has_planned_weights(lab.find("ada", whole.id))


def test_without_room_training_goes_on_and_nothing_is_deleted():
    with closing(Lab()) as lab:
        first = saved(lab.start("ada", small(), "full"))
        lab.set_allowances(lambda owner: Allowance(saved_bytes=int(1.5 * first.files.saved_bytes)))
        second = settled(lab.start("ada", small(seed=1), "full"))
        assert "over their" in wait_until(lambda: second.unsaved)
        assert has_planned_weights(second)
        assert first.files.saved.read_summary().progress == first.progress
        lab.delete([first])
        assert not saved(second).unsaved

        # The workers are running already, so it is only the saving that finds the disk full.
        lab.set_allowances(lambda owner: Allowance())
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
        try:
            third = settled(lab.start("ada", small(seed=2), "full"))
            assert "too large" in wait_until(lambda: third.unsaved)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert has_planned_weights(third)
        assert has_planned_weights(second)
        lab.delete([second])
        assert not saved(third).unsaved


@pytest.mark.parametrize("optimiser", ["nesterov", "adam"])
def test_a_branch_is_its_parent_until_something_is_changed(lab, optimiser):
    settings = small(optimiser=optimiser, lr=0.01, epochs=6)
    parent = lab.start("ada", settings, "full", paused=True)
    for _ in range(5):
        parent.one_epoch()
    settled(parent).change_rate(0.005)
    parent.resume()
    step, settings = settled(parent).checkpoint_steps()[-4], adjust(settings, {"lr": 0.005})
    same = settled(lab.start_from(parent, step, settings, "full"))
    assert torch.equal(same.model().network.parameters, parent.model().network.parameters)

    other = settled(
        lab.start_from(
            parent, step, adjust(settings, {"batch_size": 32, "optimiser": "sgd"}), "full"
        )
    )
    assert other.plan.first_step == 2 * step
    assert other.history.points[0] == parent.history.points[0]
    first_weights = other.files.read_snapshot(other.plan, 2 * step)[0]
    assert torch.equal(first_weights, parent.checkpoint(step)[0])
    assert other.step == 192
    with pytest.raises(mlp.LabError, match="Hidden layers cannot change"):
        lab.start_from(parent, step, small(hidden=8), "full")
    with pytest.raises(mlp.LabError, match="Choose more epochs"):
        lab.start_from(parent, step, small(epochs=1), "full")


def test_training_goes_on_from_an_uploaded_model(lab, quick_model):
    upload = lab.adopt("ada", quick_model, "mine")
    settings = adjust(quick_model.settings, {"epochs": 1, "train_size": 1000, "lr": 0.001})
    run = settled(lab.start_from(upload, None, settings, "full"))
    assert run.history.points[0].validation == quick_model.history.points[-1].validation
    assert not torch.equal(run.model().network.parameters, quick_model.network.parameters)
    assert run.accuracy > 0.975
