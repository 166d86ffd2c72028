import html
import math
import re
from dataclasses import replace

import pytest

from mlp.data.library import delete_data
from mlp.export.confusion import Confusion
from mlp.export.report import report
from mlp.training.presets import PRESETS
from mlp.training.progress import Ending
from mlp.training.settings import Settings
from tests.export.samples import model_at, table_model
from tests.support import small


def words(model):
    body = report(model, "Run 1", "My data").decode().split("<body>")[1].split("<script")[0]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", body)).split())


def test_a_finished_run_shows_its_result_beside_guessing(quick_model):
    text = words(quick_model)
    assert f"Validation accuracy {quick_model.validation_accuracy:.2%}" in text
    assert f"Test accuracy {quick_model.test_accuracy:.2%}" in text
    assert "commonest class 10.64%" in text and "Optimiser Nesterov momentum" in text
    assert "Augmentation" in text and "Noise" not in text


def test_settings_are_those_of_this_kind_of_data():
    text = words(model_at(replace(PRESETS["playground"].settings, extra_inputs=("xx",)), 3))
    assert "Extra inputs x²" in text and "Noise" in text and "Augmentation" not in text
    assert not re.search("Noise|Augmentation|Divide inputs", words(table_model(epochs=1)))


def test_confusion_has_a_row_for_each_true_class():
    model = table_model(epochs=1)
    model.network.biases[-1][2] = 1e6  # so it always answers 2
    confusion = Confusion.of(model, model.settings.dataset().validation)
    assert confusion.counts.tolist() == [[0, 0, 15, 0]] * 4 and confusion.accuracy == 0.25
    assert [(cell.truth, cell.answer) for cell in confusion.mistakes] == [(0, 2), (1, 2), (3, 2)]


def test_the_test_part_is_never_used(monkeypatch):
    model = table_model(epochs=1)
    sealed = replace(model.settings.dataset(), test=None)
    monkeypatch.setattr(Settings, "dataset", lambda settings: sealed)
    assert "Test" not in words(replace(model, progress=replace(model.progress, test=None)))


@pytest.mark.parametrize(
    ("step", "stop", "story"),
    [(0, False, "after step 0 of 48"), (20, False, "Not finished"), (20, True, "Stopped after")],
)
def test_a_run_that_was_cut_short(step, stop, story):
    text = words(model_at(small(), step, stop))
    assert story in text and "Validation accuracy" in text and "Commonest mistakes" in text
    assert ("Test accuracy" in text) == stop


def test_a_diverged_run():
    model = model_at(small(lr=1000), 48)
    assert model.progress.ending is Ending.DIVERGED
    assert "Rate too high" in words(model)
    model.network.parameters.fill_(math.nan)
    text = words(model)
    assert "gives no answers" in text and "Validation accuracy" not in text and "nan" not in text


def test_without_its_data_a_report_still_judges_the_curves():
    model = table_model(epochs=70, lr=1e-6)
    delete_data("local", model.settings.data)
    text = words(model)
    assert f"{model.validation_accuracy:.2%}" in text and "Rate too low" in text
    assert "no longer stored" in text and "guessing" not in text
