import inspect

import pytest
import torch

from mlp.lessons import demonstrations
from mlp.lessons.lesson import EXPLORERS
from mlp.lessons.library import FOLDER_VARIABLE, SHIPPED, load_lessons
from mlp.lessons.measures import PLACEHOLDER, Claim, with_results
from mlp.lessons.walkthrough import NUDGE, Walkthrough, Weight, tiny_network
from mlp.network import propagation
from mlp.ui import explorers
from mlp.ui.experiment_view import experiment_runs, results_of, start_experiment
from tests.support import wait_until

LESSONS, FAULTS = load_lessons()
ORIGINAL = (SHIPPED / "4-softmax.toml").read_text("utf-8")


def test_nine_lessons_ship_and_show_the_engines_own_source():
    assert (len(LESSONS), FAULTS) == (9, [])
    lessons = list(LESSONS.values())
    assert all(lessons[number - 1].maths[0].source for number in (1, 4, 6, 7))
    assert lessons[0].maths[0].source == inspect.getsource(propagation.forward)
    assert set(EXPLORERS) == set(explorers.EXPLORERS)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
def test_the_experiment_bears_out_the_lesson(lab, lesson):
    start_experiment(lab, "ada", lesson)
    results = wait_until(lambda: results_of(lesson, experiment_runs(lab, "ada", lesson)))
    assert lesson.claims
    assert [claim.text for claim in lesson.claims if not claim.holds(results)] == []
    assert not PLACEHOLDER.search(with_results(lesson.explanation, results))


@pytest.mark.parametrize(
    ("text", "holds"),
    [("a.loss > 2 * b.loss", True), ("a.loss > 3 * b.loss", False), ("a.loss - .4 < 0.2", True)],
)
def test_claims_can_fail(text, holds):
    assert Claim.parse(text).holds({("a", "loss"): 0.5, ("b", "loss"): 0.2}) is holds


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("version = 1", "version = 2", "lessons of version 1"),
        ("version = 1", "version = ", "line 1"),
        ("title =", "titel =", "title is missing"),
        ("columns =", "colums =", "experiment.colums is not part of the format"),
        ('answer = "About 92%"', 'answer = "92"', "guess.answer must be one of"),
        ("hidden = 128", "hidden = 9999", "in the run hidden: Hidden layers"),
        ("{plain.first_loss}", "{plane.first_loss}", "a run's name must be one of plain, hidden"),
        ("{plain.first_loss}", "{plain.test_accuracy}", "a measure must be one of"),
        ("plain.accuracy > 0.9", "__import__('os') > 1", "should look like"),
        ('"negative_log_likelihood"', '"os.system"', "maths.source must be one of"),
        ('explorer = "softmax"', "explorer = 3", "explorer must be text"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, monkeypatch, old, new, fault):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    (tmp_path / "bad.toml").write_text(ORIGINAL.replace(old, new), "utf-8")
    (tmp_path / "Good.TOML").write_text(ORIGINAL, "utf-8-sig", newline="\r\n")
    (tmp_path / "._Good.toml").write_bytes(b"\x00\x05")
    lessons, (message,) = load_lessons()
    assert list(lessons) == [*LESSONS, "Good"]
    assert message.startswith("bad.toml: ")
    assert fault in message


def test_the_manuals_example_is_a_lesson(tmp_path, monkeypatch):
    manual = (SHIPPED.parents[2] / "docs/lessons.md").read_text("utf-8")
    (tmp_path / "mine.toml").write_text(manual.split("```toml")[1].split("```")[0], "utf-8")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    lessons, faults = load_lessons()
    assert (faults, list(lessons["mine"].trials)) == ([], ["narrow", "wide"])


@pytest.mark.parametrize(
    "weight", [Weight(k, i, j) for k in (0, 1) for i in (0, 1) for j in (0, 1)]
)
def test_the_chain_rule_the_engine_and_a_finite_difference_agree(weight):
    walk = Walkthrough(tiny_network(), torch.tensor([[1.0, -0.5]], dtype=torch.float64), label=1)
    gradient, chain = walk.value(weight, walk.gradient), walk.chain(weight)
    assert chain.input * chain.by_sum == pytest.approx(gradient)
    if chain.onward:
        assert chain.slope * sum(w * blame for w, blame in chain.onward) == pytest.approx(
            chain.by_sum
        )
    rise = walk.loss_if_nudged(weight, NUDGE) - walk.loss_if_nudged(weight, -NUDGE)
    assert rise / (2 * NUDGE) == pytest.approx(gradient, rel=1e-6)
    after = walk.after_step(0.1)
    assert after.value(weight) == pytest.approx(walk.value(weight) - 0.1 * gradient)
    assert after.loss < walk.loss


def test_linear_layers_collapse_and_three_neurons_fence_in_a_circle():
    linear, X = demonstrations.one_layer_on("circle", 8, "linear"), torch.tensor([[1.0, -2.0]])
    W, b = demonstrations.as_one_layer(linear.network)
    torch.testing.assert_close(X @ W + b, linear.trace(X).scores)
    two, three = (demonstrations.one_layer_on("circle", n, "tanh") for n in (2, 3))
    assert two.validation_accuracy < 0.95 < three.validation_accuracy
