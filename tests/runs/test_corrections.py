import sqlite3

import numpy as np
import pytest
import torch

import mlp
from mlp.runs.corrections import add_correction, as_examples, corrections_of, remove_correction
from mlp.runs.database import data_folder
from mlp.runs.run import Status
from tests.support import small, wait_until

CROSS = mlp.read([[[0, 0], [80, 100]], [[80, 0], [0, 100]]]).digits[0].pixels


def test_corrections_belong_to_their_owner_and_can_be_relabelled():
    for label in (3, 4):
        add_correction("ada", CROSS, label)
    (kept,) = corrections_of("ada")
    remove_correction("grace", kept.id)
    assert corrections_of("grace") == []
    assert [c.label for c in corrections_of("ada")] == [4]
    assert np.array_equal(kept.pixels, CROSS)


def test_a_newer_or_damaged_database_is_left_as_it_is():
    add_correction("ada", CROSS, 3)
    path = data_folder() / "lab.sqlite"
    sqlite3.connect(path).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(mlp.LabError, match="newer MLP Lab"):
        corrections_of("ada")
    path.write_text("something else" * 50)
    with pytest.raises(mlp.LabError, match="not a database"):
        add_correction("ada", CROSS, 3)
    assert path.read_text() == "something else" * 50


def test_fine_tuning_learns_without_forgetting_or_disturbing_anything(lab, quick_model):
    training = lab.start("ada", small(), paused=True)
    original = quick_model.network.parameters.clone()
    add_correction("ada", CROSS, 0)
    run = lab.fine_tune("ada", quick_model, "quick", as_examples(corrections_of("ada")))
    wait_until(lambda: not run.is_active)
    assert quick_model.predict(CROSS) != run.model().predict(CROSS) == ["0"]
    assert run.model().validation_accuracy > quick_model.validation_accuracy - 0.002
    assert torch.equal(quick_model.network.parameters, original)
    assert (lab.latest("ada"), training.status) == (training, Status.PAUSED)
