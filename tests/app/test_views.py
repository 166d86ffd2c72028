"""Every view of awkward runs, through the same code as the socket."""

import json

import pytest
import torch

from mlp.runs.run import Status
from mlp.training.presets import adjust, link_to, preset_settings
from mlp.ui.compare_view import CompareView
from mlp.ui.draw_view import DrawView
from mlp.ui.inspect_panels import PANELS
from mlp.ui.inspect_view import InspectView
from mlp.ui.playground_view import PlaygroundView
from mlp.ui.train_view import TrainView
from tests.browser.harness import SEVEN
from tests.support import small, wait_until

POINTS = preset_settings("playground")
RUNS = {
    "ordinary": small(),
    "diverged": small(lr=1000),
    "not a number": small(
        lr=1000, hidden=(8,) * 8, activation="linear", init_scale=100, input_divisor=1
    ),
    "no hidden layer": small(hidden=()),
    "no steps": small(),
    "one neuron, all zero": small(hidden=1, init="zeros"),
    "shuffled": small(data="mnist-shuffled"),
    "table": adjust(small(), {"data": "penguins", "epochs": 3}),
    "table, diverged": adjust(small(), {"data": "penguins", "lr": 1000, "optimiser": "sgd"}),
    "points": adjust(POINTS, {"data": "spiral3", "extra_inputs": "xy", "hidden": "40,1"}),
    "points, diverged": adjust(POINTS, {"lr": 1000, "activation": "linear"}),
    "points, no hidden layer": adjust(POINTS, {"hidden": "none"}),
    "own points": adjust(POINTS, {"data": "own", "points": "0_0_0 0_0_0 0_0_0 0_0_0 1_1_2"}),
}
TAPS = {"cell": 1, "neuron": [0, 0], "off": [[0, 0], [9, 9]], "shift": 2, "turn": 9, "noise": 0.1}


def sent(view, **request):
    return json.loads(json.dumps(view.answer(request), allow_nan=False))


def finished(lab, owner, settings, paused=False):
    run = lab.start(
        owner, settings, "full", paused, "playground" if settings.has_points else "train"
    )
    wait_until(lambda: run.status is not Status.TRAINING)
    return run


@pytest.mark.parametrize("name", RUNS)
def test_every_view_answers(lab, name):
    run = finished(lab, name, RUNS[name], paused=name == "no steps")
    inspect = InspectView(lab, name)
    for tab in PANELS:
        for request in ({"step": 0}, TAPS):
            answer = sent(inspect, subject=run.id, tab=tab, **request)
            assert answer["step"] == request.get("step", run.step)
            assert answer["panel"]
    if RUNS[name].has_points:
        frame = sent(PlaygroundView(lab, name), link=link_to(RUNS[name]), neuron=[0, 0])
        assert frame["neuron"]["weights"][-1]["name"] == "bias"
    else:
        frame = sent(TrainView(lab, name))
        for tab in ("network", "why", "teach"):
            assert sent(DrawView(lab, name), strokes=SEVEN, tab=tab)[f"{tab}_tab"]
    assert frame["status"]["step"] == run.step
    for measure in ("loss", "accuracy"):
        assert sent(CompareView(lab, name), runs=[run.id], measure=measure)["rows"]


def test_inspecting_uses_validation_data_and_leaves_the_run_alone(lab):
    run = finished(lab, "ada", small(epochs=10))
    weights, view = run.model().network.parameters.clone(), InspectView(lab, "ada")
    counts = torch.tensor(sent(view, subject=run.id, tab="mistakes")["panel"]["counts"])
    assert torch.equal(counts.sum(dim=1), run.plan.settings.dataset().validation.labels.bincount())
    assert int(counts.trace()) == round(10_000 * run.model().validation_accuracy)
    cell = sent(view, subject=run.id, tab="mistakes", cell=49)["panel"]
    assert cell["title"] == f"Really 4, read as 9 ({counts[4, 9]} in all)"

    def accuracy(**request):
        return float(sent(view, subject=run.id, tab="what_if", **request)["panel"]["after"][:-1])

    for harm in (
        {"share_off": 1},
        {"off": [[1, n] for n in range(14)]},
        {"shift": 6},
        {"turn": 90},
        {"noise": 1},
    ):
        assert accuracy(**harm) < accuracy() - 20
    assert torch.equal(run.model().network.parameters, weights)


def test_views_of_ten_million_parameters_sample_and_say_so(lab):
    run = finished(lab, "grace", small(hidden=(2800, 2800)), paused=True)
    view = InspectView(lab, "grace")
    for tab in ("mistakes", "neurons", "maps", "what_if"):
        assert (
            "On a sample of 258 of the 10,000"
            in sent(view, subject=run.id, tab=tab)["panel"]["note"]
        )
    notes = [
        layer["note"] for layer in sent(view, subject=run.id, tab="weights")["panel"]["layers"]
    ]
    assert "64 of 2,800" in notes[0]
    assert "first 96" in notes[1]
