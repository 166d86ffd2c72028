"""Runs on real worker processes."""

import os
import shutil
import signal
import time

import psutil
import pytest
import torch

from mlp.runs.lab import PASSING_RUNS_KEPT, Lab
from mlp.runs.run import Status
from mlp.training.presets import adjust
from mlp.training.progress import Ending
from mlp.training.settings import Settings
from tests.support import settled, small, train_in_slices, wait_until


def assert_same_as_uninterrupted(run):
    assert settled(run).progress.ending is Ending.EPOCHS
    assert torch.equal(run.model().network.parameters, train_in_slices(run.plan).vectors[0])


def test_steps_epochs_pauses_and_rate_changes_give_the_planned_weights(lab):
    run = lab.start("ada", small(dropout=0.1), paused=True)
    assert (settled(run).status, run.step) == (Status.PAUSED, 0)
    run.one_step()
    run.one_step()
    assert settled(run).step == 2
    run.one_epoch()
    assert settled(run).step == 16
    run.change_rate(0.05)
    run.resume()
    wait_until(lambda: run.step > 20)
    run.pause()
    paused_at = settled(run).step
    time.sleep(0.2)
    assert run.step == paused_at
    run.resume()
    assert_same_as_uninterrupted(run)
    assert run.plan.changes == ((16, 0.05),)


def test_runs_that_share_the_workers_do_not_affect_each_other(lab):
    runs = [lab.start(f"owner {i}", small(seed=i, epochs=12), pace="full") for i in range(5)]
    for run in runs:
        assert_same_as_uninterrupted(run)
        assert lab.runs(run.owner) == [run]


def test_a_long_run_does_not_hold_up_a_short_one(lab):
    long = [lab.start(f"long {i}", small(epochs=10_000), pace="full") for i in range(2)]
    assert settled(lab.start("short", small(), pace="full")).progress.ending is Ending.EPOCHS
    for run in long:
        run.stop()
        assert settled(run).progress.ending is Ending.STOPPED
        assert run.progress.test is not None


def test_a_killed_worker_costs_only_its_slice(lab):
    run = lab.start("ada", small(epochs=60), pace="full")
    for _ in range(2):
        step = run.step
        wait_until(lambda step=step: run.step > step)
        for pid in [worker.pid for worker in lab.workers]:
            if psutil.pid_exists(pid):
                psutil.Process(pid).kill()
    assert run.is_active
    assert_same_as_uninterrupted(run)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")
def test_a_hung_worker_is_replaced():
    lab = Lab(saves=False, slice_deadline=3)
    try:
        for worker in lab.workers:
            os.kill(worker.pid, signal.SIGSTOP)
        assert_same_as_uninterrupted(lab.start("ada", small(), pace="full"))
    finally:
        lab.close()


def test_a_run_that_cannot_be_stored_fails_alone(lab):
    run = settled(lab.start("ada", small(), paused=True))
    shutil.rmtree(run.files.scratch.path)
    run.resume()
    assert settled(run).status is Status.FAILED
    assert run.failure.endswith("No such file or directory.")
    assert_same_as_uninterrupted(lab.start("ada", small(), pace="full"))


def test_snapshots_hold_the_weights_from_step_zero(lab):
    run = settled(lab.start("ada", small(), pace="full"))
    steps = list(run.statistics)
    assert steps[:4] == [0, 1, 2, 3]
    assert torch.equal(
        run.files.read_snapshot(run.plan, steps[-1])[0], run.model().network.parameters
    )
    assert not torch.equal(
        run.files.read_snapshot(run.plan, 0)[0], run.files.read_snapshot(run.plan, 1)[0]
    )
    assert len(run.statistics[0]) == 3


def test_a_new_run_stops_the_last_and_old_ones_are_let_go(lab):
    first = lab.start("grace", small(), pace="slow")
    second = lab.start("grace", small(epochs=1), pace="full")
    assert settled(first).progress.ending is Ending.STOPPED
    for _ in range(PASSING_RUNS_KEPT - 1):
        settled(lab.start("grace", small(epochs=1), pace="full"))
    assert lab.runs("grace")[0] is second
    assert not first.files.scratch.path.exists()


def test_an_edited_weight_shows_at_once_and_is_part_of_the_plan(lab):
    run = lab.start("ada", adjust(Settings(), {"data": "xor"}), "full", paused=True)
    run.one_epoch()
    loss = settled(run).history.points[-1].train.loss
    run.edit_parameter(3, 25.0)
    wait_until(lambda: run.model().network.parameters[3] == 25)
    assert (run.status, run.step) == (Status.PAUSED, 7)
    assert run.history.points[-1].train.loss != loss
    run.resume()
    assert_same_as_uninterrupted(run)


def test_a_diverged_run_ends(lab):
    run = settled(lab.start("ada", small(lr=1000), pace="full"))
    assert run.has_diverged
    assert run.step < 10
