"""The main actions of Inspect, Playground and Learn."""

import re

import pytest
from playwright.sync_api import expect

from mlp.lessons.library import SHIPPED, load_lessons
from tests.browser.harness import (
    DESKTOP,
    PHONE,
    SERVE,
    SEVEN,
    draw,
    press,
    running_server,
    status,
)


def test_inspect_plays_a_run_from_its_first_moment(visit):
    page = visit("/inspect")
    expect(page.locator(".health")).to_contain_text("Train a network")
    train = visit("/?preset=quick")
    press(train, "Train")
    expect(page.locator('input[aria-label="Network"]')).to_have_value(re.compile("Run 1"))
    expect(page.locator(".when")).to_have_text("Step 782, epoch 2")

    page.get_by_role("tab", name="Mistakes").click()
    note = page.locator('[data-tab=mistakes] [data-text="note"]')
    expect(note).to_have_text(re.compile(r"^98\.\d\d% right"))
    page.locator('[data-cell="49"]').click()
    expect(page.locator("[data-tab=mistakes] figcaption").first).to_contain_text("4 → 9")
    page.locator(".time").fill("0")
    expect(note).to_have_text(re.compile(r"^1?\d\.\d\d% right"))
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".when")).to_have_text("Step 782, epoch 2")

    page.get_by_role("tab", name="Layers over time").click()
    expect(page.locator("[data-chart=gradients] .trace")).to_have_count(3)
    page.get_by_role("tab", name="Maps").click()
    expect(page.locator(".maps svg")).to_have_count(4)
    page.get_by_role("tab", name="Neurons").click()
    page.locator("[data-tab=neurons] .keys").nth(1).get_by_role(
        "button", name="7", exact=True
    ).click()
    expect(page.locator("[data-tab=neurons] [data-text=title]")).to_have_text("Layer 2, neuron 7")
    page.get_by_role("tab", name="What if?").click()
    page.get_by_label("Shift right").fill("8")
    expect(page.locator("[data-text=after]")).to_have_text(re.compile(r"^[123]?\d\.\d%"))


def test_playground_solves_the_spiral(visit):
    page = visit("/playground")
    untrained = page.locator(".plane image").get_attribute("href")
    press(page, "Train")
    expect(status(page, "message")).to_have_text("Finished 200 epochs.")
    expect(status(page, "accuracy")).to_have_text(re.compile(r"^(9[789]|100)\."))
    expect(page.locator(".plane image")).not_to_have_attribute("href", untrained)


def test_a_weight_can_be_edited_while_paused(visit):
    page = visit("/playground?data=clusters&hidden=none")
    page.locator('.diagram [data-number="1"]').click()
    weight = page.get_by_label("from x")
    expect(weight).to_be_disabled()
    press(page, "One step")
    for value, accuracy in (("50", r"^(9\d|100)\."), ("-50", r"^\d\.")):
        weight.fill(value)
        weight.press("Enter")
        expect(status(page, "accuracy")).to_have_text(re.compile(accuracy))
    weight.fill("5000")
    weight.press("Enter")
    expect(page.locator(".editor .lab-problem")).to_contain_text("from -1,000 to 1,000")
    press(page, "Stop")


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])
def test_points_placed_by_hand_are_learnt_and_kept_in_the_link(visit, device):
    page = visit("/playground?data=own", device)
    expect(status(page, "message")).to_contain_text("two colours")
    plane = page.locator(".regions .fill")
    for colour, y in (("Blue", 80), ("Orange", 270)):
        page.get_by_role("button", name=colour).click()
        for x in range(70, 320, 50):
            (plane.tap if device is PHONE else plane.click)(position={"x": x, "y": y})
    expect(page).to_have_url(re.compile(r"points=([-\d._]+\+){9}[-\d._]+$"))
    page.reload()
    press(page, "Train")
    expect(status(page, "accuracy")).to_have_text("100.00%")
    page.get_by_role("button", name="Clear").click()
    expect(page).to_have_url(re.compile("data=own$"))


def test_a_lesson_from_guess_to_train(visit):
    page = visit("/learn?lesson=4-softmax")
    page.get_by_role("slider", name="Score for 5").press("End")
    expect(page.get_by_text("Loss = −log 0.950 = 0.051")).to_be_visible()
    page.get_by_text("About 92%").click()
    page.get_by_role("button", name="Run the experiment").click()
    explanation = page.locator(".st-key-explanation")
    expect(explanation).to_contain_text("You guessed right")
    measured = page.locator(".lab-experiment tbody td").nth(3).inner_text()
    expect(explanation).to_contain_text(f"Softmax regression reaches {measured}")
    expect(page.locator(".stCode")).to_contain_text("def negative_log_likelihood")
    page.get_by_role("link", name="Go on in Train").click()
    expect(page.locator('input[aria-label="Hidden layers"]')).to_have_value("none")


def test_every_lesson_opens_with_its_explorer(visit):
    page = visit("/learn")
    for number, lesson in enumerate(load_lessons()[0].values()):
        if number:
            page.get_by_role("button", name="Next").click()
            expect(page).to_have_url(re.compile(f"lesson={lesson.id}$"))
        expect(page.get_by_text(lesson.question)).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        expect(page.locator(".lab-figure")).to_have_count(bool(lesson.explorer) * 1)
        expect(page.locator(".katex-error, .stException")).to_have_count(0)


@pytest.mark.parametrize("subject", ["A tiny network", "Your drawing"])
def test_backpropagation_stage_by_stage(visit, subject):
    page = visit("/learn?lesson=6-backpropagation")
    explorer = page.locator(".st-key-explorer")
    page.get_by_role("radio", name=subject).click()
    if subject == "Your drawing":
        draw(page, SEVEN)
    for stage, text in [("Loss", "true class"), ("Chain rule", "blame"), ("Check", "nudge")]:
        page.get_by_role("radio", name=stage).click()
        expect(explorer).to_contain_text(text)
        expect(explorer.locator(".katex-error")).to_have_count(0)
    expect(explorer.locator("annotation")).to_contain_text("backpropagation gave")
    measured, derived = re.findall(r"mathbf{(.*?)}", explorer.locator("annotation").text_content())
    assert measured == derived

    page.get_by_role("radio", name="Update").click()
    page.get_by_role("button", name="Take the step").click()
    losses = explorer.locator("p", has_text="Loss:").locator("strong")
    expect(losses).to_contain_text("→")
    before, after = map(float, losses.inner_text().split(" → "))
    assert after < before
    page.get_by_role("button", name="Undo").click()
    expect(losses).to_have_text(f"{before:.4g}")


def test_a_teachers_folder_adds_lessons_and_names_faulty_ones(browser, tmp_path):
    text = (SHIPPED / "8-overfitting.toml").read_text("utf-8")
    (tmp_path / "mine.toml").write_text(text.replace("Width, depth", "我的"), "utf-8")
    (tmp_path / "broken.toml").write_text("version = 1")
    command = [*SERVE[:-1], "--lessons", str(tmp_path), "--port"]
    with running_server(command) as server, browser.new_page() as page:
        page.goto(server.url + "/learn?lesson=mine")
        expect(page.locator('input[aria-label="Lesson"]')).to_have_value("10. 我的 and overfitting")
        expect(page.locator(".lab-problem")).to_contain_text("broken.toml: guess is missing.")
        assert "broken.toml: guess is missing." in server.log
