"""The teacher's rules, where they are enforced: below every page."""

from dataclasses import replace

import numpy as np
import pytest

import mlp
from mlp.classroom import handwriting, pool
from mlp.classroom.room import Room
from mlp.classroom.standings import pooled_runs, standings
from mlp.data.catalogue import penguins
from mlp.data.library import add_data, is_available
from mlp.runs.sweeps import grid_trials, start_sweep
from mlp.training.presets import adjust, preset_settings
from tests.support import settled, small, wait_until


@pytest.fixture
def room(lab):
    return Room(lab)


def test_locks_hold_however_a_run_is_asked_for(room, lab):
    ada = room.enrol("Ada").id
    earlier = settled(lab.start(ada, small(lr=0.1), "full"))
    upload = lab.adopt(ada, earlier.model(), "a file")
    paused = lab.start(ada, adjust(small(), {"lr": 0.1}), paused=True)
    assert standings(room)[0].best is earlier
    room.hand_out(small(), ["lr"])
    with pytest.raises(mlp.LabError, match="locked"):
        paused.resume()
    run = lab.start(ada, small(seed=5), "slow")
    for way in (
        lambda: lab.start(ada, small(lr=0.1)),
        lambda: run.change_rate(0.1),
        lambda: lab.start_from(upload, None, small(), "full"),
        lambda: lab.start_from(earlier, earlier.checkpoint_steps()[1], small(), "full"),
        lambda: start_sweep(lab, ada, grid_trials(small(), {"lr": ["0.1", "0.2"]})),
    ):
        with pytest.raises(mlp.LabError, match="locked"):
            way()
    assert standings(room)[0].best is None  # the earlier run breaks the lock
    run.stop()
    lab.start(ada, adjust(preset_settings("playground"), {"epochs": 1}), page="playground")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hidden": 4000}, "the limit is 2,000,000"),
        ({"hidden": 1000, "batch_size": 512}, "batches of 209 at most"),
        ({"threads": 8}, "one CPU thread"),
    ],
)
def test_a_students_limits_are_named(room, lab, changes, message):
    with pytest.raises(mlp.LabError, match=message):
        lab.start(room.enrol("Ada").id, small(**changes))


def test_a_sweep_of_large_networks_takes_no_more_than_its_share(room, lab):
    hog, *others = (room.enrol(name).id for name in ("Hog", "Ada", "Bob", "Cy"))
    large = small(hidden=2000, epochs=10_000)
    sweep = start_sweep(lab, hog, grid_trials(large, {"seed": list("0123456789")}))
    wait_until(lambda: sweep.runs[1].step)
    before = sum(run.progress.seconds for run in sweep.runs if run.progress)
    runs = [lab.start(other, small(epochs=60), "full") for other in others]
    fair_share = sum(settled(run).progress.seconds for run in runs)
    taken = sum(run.progress.seconds for run in sweep.runs if run.progress) - before
    sweep.cancel(lab)
    assert taken < 1.5 * fair_share  # turn for turn, it would have had many times as much


def test_the_quota_holds_for_the_teacher(lab, monkeypatch):
    monkeypatch.setenv("MLP_LAB_QUOTA", "0.5")
    Room(lab)
    assert lab.allowance("local").saved_bytes == 500 * 10**6


def test_an_uploaded_model_cannot_top_the_ranking(room, lab, quick_model):
    ada, bob = room.enrol("Ada").id, room.enrol("Bob").id
    honest = settled(lab.start(ada, small(), "full"))
    settings = replace(quick_model.settings, train_size=100, lr=1e-6)
    settled(lab.start_from(lab.adopt(bob, quick_model, "found"), None, settings, "full"))
    assert [(s.student.id, s.best) for s in standings(room)] == [
        (ada, honest),
        (bob, None),
    ]


def test_the_teachers_data_is_shared_only_when_handed_out(lab, module_data_folder, monkeypatch):
    monkeypatch.setenv("MLP_LAB_HOME", module_data_folder)  # which the workers have
    room = Room(lab)
    ada, data = room.enrol("Ada").id, add_data("local", "birds", penguins())
    assert not is_available(data, ada)
    room.hand_out(adjust(small(), {"data": data, "epochs": 2}), [])
    room.start_pool("lr")
    late = room.enrol("Late").id
    run = settled(lab.start(late, room.handout_for(late), "full"))
    assert [found for _, _, found in pooled_runs(room)] == [None, run]
    shared = room.rules.settings.data
    room.erase("")
    assert is_available(data, "local")
    assert not is_available(shared, "local")


@pytest.mark.parametrize("setting", pool.SETTINGS)
def test_a_pool_gives_a_hundred_students_a_value_each(setting):
    values = []
    for _ in range(100):
        values.append(pool.next_value(setting, small(), values))
    assert len({adjust(small(), {setting: value}) for value in values}) == 100
    assert max(map(float, values[:3])) > 500 * min(map(float, values[:3]))


@pytest.mark.parametrize(
    ("typed", "message"), [(" ADA\u202e ", "Someone has"), ("\u200b", "1 to 24")]
)
def test_a_nickname_must_be_visible_and_new(room, typed, message):
    room.enrol("Ada")
    with pytest.raises(mlp.LabError, match=message):
        room.enrol(typed)


def test_fine_tuning_is_tested_on_other_writers():
    for ink, writer in enumerate("abc"):
        for _ in range(10):
            handwriting.add_sample(writer, np.full((28, 28), ink, np.uint8))
    taught, tested = handwriting.split_by_writer(handwriting.samples())
    assert (taught.inputs.unique().tolist(), tested.inputs.unique().tolist()) == ([0, 2], [1])
    assert sorted(tested.labels.tolist()) == list(range(10))
