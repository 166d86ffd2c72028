import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PHONE, choose, fill, press, status, wait_for_step

ENDLESS = "/?preset=tiny&epochs=10000&schedule=constant"


def chart(page, expression):
    return page.locator(".loss .chart").evaluate(f"chart => {expression}")


def start(page):
    before = status(page, "name").inner_text()
    press(page, "Train")
    expect(status(page, "name")).not_to_have_text(before)
    expect(status(page, "name")).to_contain_text(" on the ")


def test_one_click_trains_while_loss_and_weights_move(visit):
    page = visit("/?preset=quick&device=cpu")
    expect(status(page, "name")).to_contain_text("Ready-made network")
    for part in (".loss", ".accuracy", ".weights", ".diagram"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    start(page)
    wait_for_step(page, 1)
    early_tiles = page.locator(".weights img").get_attribute("src")
    expect(status(page, "test")).to_have_text("–")
    expect(status(page, "message")).to_have_text("Finished 2 epochs.")
    expect(status(page, "name")).to_have_text("Run 1 (256-128 ReLU) on the CPU")
    expect(status(page, "test")).to_have_text(re.compile(r"98\.\d\d%"))
    wait_for_step(page, 782)
    assert page.locator(".weights img").get_attribute("src") != early_tiles
    epochs, losses = chart(page, "[chart.data[2].x, chart.data[2].y]")
    assert epochs == sorted(set(epochs))
    assert (epochs[0], epochs[-1]) == (0, 2)
    assert losses[0] > 2 > 0.3 > losses[-1]
    expect(page.get_by_role("button", name="Stop")).to_be_disabled()

    start(page)
    wait_for_step(page, 1)
    assert chart(page, "chart.data[0].y") == losses  # the previous run, in grey


def test_step_epoch_rate_resume_pause_and_stop(visit):
    page = visit(ENDLESS)
    start(page)
    press(page, "Stop")
    expect(status(page, "message")).to_contain_text("Stopped")
    for step in (1, 2):
        press(page, "One step")
        expect(status(page, "message")).to_have_text(f"Paused: epoch 1 of 10,000, step {step}")
    press(page, "One epoch")
    expect(status(page, "message")).to_have_text("Paused: epoch 1 of 10,000, step 391")
    fill(page, "Learning rate", "0.025")
    expect(page).to_have_url(re.compile("lr=0.025"))
    press(page, "Resume")
    expect(page.locator(".loss .annotation")).to_have_text("rate 0.025")
    assert chart(page, "chart.layout.shapes[0].x0") == 1
    press(page, "Pause")
    expect(status(page, "message")).to_contain_text("Paused")
    press(page, "Stop")
    expect(status(page, "test")).to_have_text(re.compile(r"\d\d\.\d\d%"))


def test_charts_keep_their_element_and_zoom(visit):
    page = visit(ENDLESS)
    start(page)
    wait_for_step(page, 800)
    box = page.locator(".loss .chart").bounding_box()
    page.mouse.move(box["x"] + 150, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 100, steps=5)
    page.mouse.up()
    page.wait_for_function("!document.querySelector('.loss .chart').layout.xaxis.autorange")
    zoom = chart(page, "(window.first = chart).layout.xaxis.range")
    fill(page, "Hidden layers", "0")  # a rerun, with a message above the charts
    expect(page.locator(".lab-problem")).to_be_visible()
    wait_for_step(page, wait_for_step(page, 1) + 2000)
    assert chart(page, "chart === window.first && chart.layout.xaxis.range") == zoom


def test_a_run_outlasts_pages_reloads_connections_and_workers(visit, server):
    page = visit(ENDLESS)
    page.add_init_script(
        "const send = WebSocket.prototype.send;"
        "WebSocket.prototype.send = function (data) {"
        "  if (this.url.includes('/lab/')) window.live = this; send.call(this, data); }"
    )
    start(page)
    name = status(page, "name").inner_text()

    def switch_page():
        page.get_by_role("link", name="Draw").click()
        expect(page.locator(".reader")).to_contain_text("training at epoch")
        page.get_by_role("link", name="Train").click()
        expect(page).to_have_url(re.compile("preset=tiny&schedule=constant&epochs=10000"))

    def kill_workers():
        assert server.workers
        for worker in server.workers:
            worker.kill()

    for upset in (switch_page, page.reload, lambda: page.evaluate("live.close()"), kill_workers):
        step = wait_for_step(page, 1)
        upset()
        wait_for_step(page, step + 2000)
        expect(status(page, "name")).to_have_text(name)
    expect(status(visit(), "name")).to_have_text(name)  # another browser has the same owner
    press(page, "Stop")


def test_a_link_reproduces_the_settings(visit, server):
    page = visit("/?preset=quick")
    fill(page, "Hidden layers", "40, 20")
    choose(page, "Activation", "tanh")
    page.get_by_role("button", name="More settings").click()
    choose(page, "Optimiser", "Adam")
    expect(page.get_by_text("Learning rate set to 0.003, which suits Adam.")).to_be_visible()
    link = "/?preset=quick&hidden=40%2C20&activation=tanh&lr=0.003&optimiser=adam"
    expect(page).to_have_url(server.url + link)

    other = visit(link)
    expect(other.locator('input[aria-label="Learning rate"]')).to_have_value("0.003")
    start(other)
    expect(status(other, "name")).to_contain_text("40-20 tanh")
    choose(other, "Preset", "Classic")
    expect(other).to_have_url(server.url + "/?preset=classic")
    other.go_back()
    expect(other.locator('input[aria-label="Hidden layers"]')).to_have_value("40,20")


def test_bad_settings_are_named_and_stay_text(visit):
    page = visit("/?hidden=32&lr=<b>![](x)&epoch=3")
    expect(page.locator(".lab-problem")).to_have_text(
        [
            re.compile(r"\(lr\) must be a number from 0.000001 to 1,000, not '<b>!\[\]\(x\)'"),
            re.compile("no setting 'epoch'. Try epochs"),
        ]
    )
    expect(page.locator('input[aria-label="Hidden layers"]')).to_have_value("32")
    name = status(page, "name").inner_text()
    fill(page, "Hidden layers", "5000")
    press(page, "Train")
    expect(page.locator(".lab-problem")).to_have_text([re.compile("each from 1 to 4,096")])
    expect(status(page, "name")).to_have_text(name)


def test_a_setting_typed_just_before_the_click_is_used(visit):
    page = visit("/?preset=quick")
    page.locator('input[aria-label="Hidden layers"]').fill("none")
    start(page)
    expect(status(page, "name")).to_contain_text("no hidden layer")
    expect(page.locator(".weights small")).to_have_text("one for each digit")


@pytest.mark.parametrize("rest", ["", "&activation=linear&schedule=constant&init_scale=100"])
def test_a_diverged_run_says_so(visit, rest):
    page = visit("/?preset=quick&lr=1000" + rest)
    start(page)
    expect(status(page, "message")).to_have_text(re.compile("diverged.*Try a learning rate of 0.2"))


def test_a_diagnosis_offers_settings_to_try(visit):
    page = visit("/?preset=quick&init=zeros")
    start(page)
    expect(page.locator(".finding")).to_contain_text("Identical neurons")
    page.get_by_role("button", name="Try Initial weights: Glorot").click()
    expect(page).to_have_url(re.compile(r"\?preset=quick$"))
    start(page)
    expect(status(page, "message")).to_have_text("Finished 2 epochs.")
    expect(page.locator(".finding")).to_have_count(0)


def test_large_type_keeps_the_charts_in_view_and_lasts_across_pages(visit):
    page = visit()
    page.get_by_text("Large type").click()
    expect(page.locator("html")).to_have_css("font-size", "20px")
    for part in (".loss", ".accuracy", ".weights"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Playground").click()
    expect(page.locator(".regions")).to_be_in_viewport(ratio=1)
    expect(page.locator("html")).to_have_css("font-size", "20px")


def test_on_a_phone(visit):
    page = visit("/?preset=quick", PHONE)
    start(page)
    page.get_by_role("link", name="Now draw a digit for it").wait_for()
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth") <= 390
    expect(page.locator(".loss .chart")).to_be_in_viewport()
