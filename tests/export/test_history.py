import io
import math
from dataclasses import replace

import pandas as pd
import pytest

from mlp.export.history import history_csv
from mlp.training.evaluation import Score
from mlp.training.history import EpochEnd, History, Point
from tests.export.samples import model_at
from tests.support import small


def test_rows_hold_the_curves_and_the_whole_validation_scores_at_epoch_ends():
    model = model_at(small(), 20)
    table = pd.read_csv(io.BytesIO(history_csv(model)))
    assert table.step.tolist() == [0, 16, 20] and table.epoch.tolist() == [0, 1, 1.25]
    assert table.learning_rate[2] == pytest.approx(model.plan.rate(19), rel=1e-5)
    last = model.history.points[-1]
    assert table.iloc[2, 4:8].tolist() == pytest.approx([*last.train, *last.validation], rel=1e-5)
    assert table.whole_validation_accuracy.isna().tolist() == [True, False, True]
    assert table.whole_validation_accuracy[1] == model.history.epochs[0].validation.accuracy


def test_blown_up_losses_are_nan_and_what_was_thinned_out_is_empty():
    point = Point(3, Score(math.nan, 0.1), Score(math.inf, 0.1), 0.5)
    history = History((point,), (EpochEnd(16, Score(2, 0.5)),))
    text = history_csv(replace(model_at(small(), 0), history=history)).decode("utf-8-sig")
    _, blown_up, epoch_end = (line.split(",") for line in text.splitlines())
    assert blown_up[4:] == ["NaN", "0.1", "NaN", "0.1", "", ""]
    assert epoch_end[4:] == ["", "", "", "", "2.0", "0.5"]
