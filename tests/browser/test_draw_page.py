import re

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
from tests.reading.samples import encoded, photo, write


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


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])
def test_every_digit_in_two_lines_gets_a_box_and_a_confidence(visit, device):
    page = visit("/draw", device)
    choose(page, "Network", "Ready-made")
    draw(page, write("01234 56789", size=100, left=35, top=110), touch=device is PHONE)
    expect(page.locator("output")).to_have_text("01234 56789")
    expect(page.locator(".box")).to_have_text([re.compile(rf"^{d}: 9\d%$") for d in range(10)])
    canvas, last = (page.locator(part).last.bounding_box() for part in ("canvas", ".box"))
    middle = [
        (last[a] + last[b] / 2 - canvas[a]) / canvas[b]
        for a, b in (["x", "width"], ["y", "height"])
    ]
    assert middle == pytest.approx([425 / 500, 310 / 500], abs=0.02)
    page.locator("output span").nth(2).click()
    expect(page.locator(".bar.best b")).to_have_text("2")


def test_tapping_a_neuron_shows_its_arithmetic(visit):
    page = visit("/draw")
    choose(page, "Network", "Ready-made")
    draw(page, SEVEN)
    expect(page.locator(".reader")).to_contain_text("Ready-made")
    expect(page.locator("output")).to_have_text("7")
    page.locator('.lit [data-layer="1"]').click(position={"x": 2, "y": 2})
    expect(page.locator(".neuron h3")).to_have_text("Layer 2, neuron 1")
    weighted, bias, z, activation = map(float, page.locator(".neuron td").all_inner_texts())
    assert z == pytest.approx(weighted + bias, abs=0.002)
    assert activation == max(z, 0)


def test_why_this_answer_and_switching_a_stage_off(visit):
    page = visit("/draw")
    choose(page, "Network", "Ready-made")
    draw(page, write("3", size=70, left=400, top=20))
    page.get_by_role("tab", name="Why this answer?").click()
    expect(page.locator(".evidence h3")).to_contain_text("Why 3 and not")
    expect(page.locator(".nearest figcaption")).to_have_text(["3"] * 8)
    prepared = page.locator(".picture img").get_attribute("src")
    page.get_by_label("Crop and resize").uncheck()
    expect(page.locator(".picture img")).not_to_have_attribute("src", prepared)
    expect(page.locator("output")).not_to_have_text("3")
    page.get_by_role("tab", name="Inside the network").click()
    expect(page.locator("output")).to_have_text("3")


def stored_files(server):
    """Apart from the runs that earlier tests are still saving."""
    return {path for path in server.folder.iterdir() if path.name != "lab.sqlite-journal"}


def test_pictures_good_blank_and_broken(visit, server):
    files = stored_files(server)
    page = visit("/draw")
    choose(page, "Network", "Ready-made")

    def upload(content):
        file = {"name": "<i>photo.jpg", "mimeType": "image/jpeg", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)

    content = encoded(photo(write("2027", 150, 200, 300), "ruled", "blue", "shadow"), "JPEG")
    upload(content)
    expect(page.locator("output")).to_have_text("2027")
    upload(content[:5000])
    expect(page.locator(".lab-problem")).to_have_text(
        "<i>photo.jpg: The picture is truncated or damaged."
    )
    expect(page.locator("output")).to_have_text("2027")
    upload(encoded(photo([], "shadow"), "JPEG"))
    expect(page.locator(".certainty")).to_have_text("There is no digit here.")
    assert stored_files(server) == files


def test_a_scribble_is_shown_as_doubtful(visit):
    page = visit("/draw")
    choose(page, "Network", "Ready-made")
    draw(page, [[(100, 100), (400, 380), (90, 300), (410, 120), (250, 420), (230, 80), (120, 400)]])
    expect(page.locator(".certainty")).to_contain_text("Doubtful")


def test_a_correction_is_kept_and_teaches_a_copy(visit):
    page = visit("/draw")
    triangle = [[(250, 100), (100, 380), (400, 380), (250, 100)]]
    draw(page, triangle)
    page.get_by_role("tab", name="Teach it").click()
    page.locator(".labels button", has_text="5").click()
    expect(page.locator(".corrections figure")).to_have_count(1)

    page.reload()
    choose(page, "Network", "Ready-made")
    draw(page, triangle)
    page.get_by_role("tab", name="Teach it").click()
    expect(page.locator(".reader")).to_contain_text("Ready-made")
    page.get_by_role("button", name="Fine-tune a copy").click()
    expect(page.locator(".reader")).to_contain_text("Fine-tuned copy 1")
    expect(page.locator("output")).to_have_text("5")
    _, before, after, _, mnist_after = page.locator(".tuning td").all_inner_texts()
    assert (before, after) == ("0 of 1", "1 of 1")
    assert float(mnist_after.rstrip("%")) > 99.2

    choose(page, "Network", "Ready-made")
    expect(page.locator("output")).not_to_have_text("5")
    page.get_by_role("button", name="Remove this correction").click()
    expect(page.locator(".corrections figure")).to_have_count(0)
