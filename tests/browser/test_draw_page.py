import pytest
from playwright.sync_api import expect

from tests.browser.harness import (
    DESKTOP,
    FOUR,
    PHONE,
    SEVEN,
    choose,
    draw,
    press,
    status,
    wait_for_step,
)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])
def test_draw_undo_and_clear(visit, device):
    page = visit("/draw", device)
    answer = page.locator("output")
    expect(page.locator(".reader")).to_contain_text("Ready-made network")
    expect(answer).to_be_empty()
    draw(page, SEVEN, touch=device is PHONE)
    expect(answer).to_have_text("7")
    expect(page.locator(".picture img")).to_have_js_property("naturalWidth", 28)

    page.get_by_role("button", name="Clear").click()
    expect(answer).to_be_empty()
    expect(page.locator(".bar span")).to_have_text([""] * 10)
    draw(page, FOUR, touch=device is PHONE)
    expect(answer).to_have_text("4")
    for _ in range(3):  # two strokes, and the clearing
        page.get_by_role("button", name="Undo").click()
    expect(answer).to_have_text("7")


def test_it_reads_while_the_stroke_is_still_being_drawn(visit):
    page = visit("/draw")
    page.locator("canvas").hover(position={"x": 200, "y": 60})
    page.mouse.down()
    page.locator("canvas").hover(position={"x": 195, "y": 300})
    expect(page.locator("output")).to_have_text("1")


def test_the_latest_healthy_run_reads_unless_another_is_picked(visit):
    train = visit("/?preset=quick&epochs=5000&schedule=constant&lr=0.05")
    press(train, "Train")
    wait_for_step(train, 700)
    page = visit("/draw")
    draw(page, SEVEN)
    expect(page.locator(".reader")).to_contain_text("Run 1 (256-128 ReLU), training")
    expect(page.locator("output")).to_have_text("7")

    train = visit("/?preset=quick&lr=1000")
    press(train, "Train")
    expect(status(train, "message")).to_contain_text("diverged")
    page.reload()
    expect(page.locator(".reader")).to_contain_text("Run 1")
    draw(page, SEVEN)
    choose(page, "Network", "Ready-made")
    expect(page.locator(".reader")).to_contain_text("Ready-made")
    expect(page.locator("output")).to_have_text("7")
