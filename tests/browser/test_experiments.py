"""Saved runs, comparisons and the user's own data, as a visitor meets them."""

import csv
import io
import math
import re
import zipfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

import mlp
from mlp.data.tables.example import PENGUINS
from tests.browser.harness import choose, click, draw, fill, go_to, press, status, upload

SMALL = "/?preset=quick&hidden=32&train_size=4000&epochs=6"
AWKWARD = "<b>企鹅</b> ![](x) =é"


def train(page, verb="Train"):
    name = status(page, "name").inner_text()
    press(page, "Full speed")
    page.locator(".st-key-start button:visible", has_text=verb).click()
    expect(status(page, "name")).not_to_have_text(name)
    expect(status(page, "message")).to_contain_text("Finished")


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("link", name=label).locator("visible=true").click()
    return started.value


def test_branch_compare_take_home_upload_and_delete(visit):
    page = visit(SMALL)
    train(page)
    press(page, "Rewind")
    for _ in range(4):
        page.locator(".st-key-rewind").get_by_role("slider").press("ArrowLeft")
    expect(page.locator(".st-key-start")).to_contain_text("Branch")
    fill(page, "Learning rate", "0.01")
    train(page, "Branch")
    expect(page.locator(".loss .annotation")).to_have_text("branch")
    expect(page.locator(".key .previous")).to_be_visible()

    go_to(page, "Compare")
    expect(page.locator(".results th")).to_have_text(
        ["Run", "Learning rate", "Along the way", "Validation accuracy", "Seconds"]
    )
    expect(page.locator(".lab-compare .scatterlayer .trace")).to_have_count(2)
    click(page, "Seconds")
    expect(page.locator(".xtitle")).to_have_text("Seconds")

    go_to(page, "Runs")
    cards = page.locator("[class*=st-key-card-]")
    cards.first.get_by_text("Rename").first.click()
    fill(page, "Name", AWKWARD)
    expect(cards.first.locator("strong")).to_have_text(f"{AWKWARD} (32 ReLU)")
    page.keyboard.press("Escape")
    cards.first.get_by_text("Download").first.click()
    file = download(page, "Model file")
    assert file.suggested_filename == "b-企鹅-b-x-é.safetensors"
    assert mlp.load(file.path()).settings.lr == 0.01
    assert "企鹅" in Path(download(page, "Lab report").path()).read_text("utf-8")
    page.keyboard.press("Escape")

    click(page, "Upload a model")
    upload(page, "junk.safetensors", b"junk")
    expect(page.locator(".lab-problem")).to_contain_text("Cannot read junk.safetensors")
    upload(page, "mine.safetensors", Path(file.path()).read_bytes())
    expect(cards).to_have_count(3)
    page.keyboard.press("Escape")
    cards.last.locator(".stCheckbox label").click()
    click(page, "Delete 1 ticked")
    click(page, "Delete for good")
    expect(cards.locator("strong")).to_have_text([re.compile("^mine"), re.compile("企鹅")])
    page.keyboard.press("Escape")
    cards.first.get_by_text("Go on or branch").first.click()
    expect(page.locator(".st-key-rewind")).to_contain_text("Starting from mine")
    expect(status(page, "name")).to_contain_text("mine")
    train(page, "Go on")


def test_a_table_from_upload_to_prediction_and_sweep(visit):
    page = visit("/data")
    expect(page.locator(".lab-table")).to_contain_text("bill_length_mm")
    text = PENGUINS.read_text().replace("Adelie", AWKWARD).replace("island", "![](île)")
    upload(page, "birds.csv", text.replace(",", ";").replace(".", ",").encode())
    expect(page.locator(".lab-table")).to_contain_text("![](île)")
    click(page, "Train on it")
    expect(page).to_have_url(re.compile("data=table-"))
    expect(status(page, "name")).not_to_be_empty()
    train(page)
    assert float(status(page, "accuracy").inner_text()[:-1]) > 90
    expect(status(page, "guess")).to_have_text(re.compile(r"4\d\.\d%"))

    page.get_by_role("link", name="Now predict with it").click()
    choose(page, "!\\[\\]\\(île\\)", "Torgersen")
    page.get_by_role("spinbutton").first.fill("35")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-answer")).to_contain_text(f"It answers {AWKWARD}")
    upload(page, "new.csv", text.replace("Gentoo", "=1+1").encode())
    answered = Path(download(page, "Download 344 rows").path()).read_text("utf-8")
    rows = list(csv.reader(answered.splitlines()))
    assert rows[1][-2] == AWKWARD
    assert not any(cell.startswith("=") for row in rows for cell in row)

    go_to(page, "Data")
    upload(page, "birds.csv", "\n".join(text.splitlines()[:300]).encode())  # the same name
    expect(page.get_by_text("299 examples")).to_be_visible()
    click(page, "Train on it")
    expect(page).to_have_url(re.compile("data=table-2[01]"))
    expect(status(page, "name")).not_to_be_empty()
    train(page)
    expect(page).to_have_url(re.compile("data=table-2[01]"))

    go_to(page, "Inspect")
    page.get_by_role("tab", name="Mistakes").click()
    expect(page.locator(".matrix button").nth(1)).to_contain_text("<b>企鹅</b>")

    go_to(page, "Compare")
    click(page, "Sweep")
    fill(page, "Values", "0.000001 0.003")
    choose(page, "Seeds", "10")
    click(page, "Start the sweep")
    expect(page.locator(".verdict")).to_contain_text("It is not luck: Learning rate: 0.003 beats")


def test_drawn_classes_are_recognised(visit):
    def ring(size):
        turns = [math.tau * n / 8 for n in range(9)]
        return [[(250 + size * math.cos(t), 250 + 130 * math.sin(t)) for t in turns]]

    def equals(size):
        return [[(120, 250 - size / 2), (380, 245 - size / 2)], [(120, 300), (370, 310)]]

    page = visit("/data")
    click(page, "Draw it")
    for name, shape in (("ring", ring), ("equals", equals)):
        fill(page, "What are you drawing?", name)
        for count, size in enumerate(range(80, 180, 20), start=1):
            draw(page, shape(size))
            click(page, "Add this one")
            expect(page.get_by_text(f"{name} ({count})")).to_be_visible()
    click(page, "Train on these")
    expect(page).to_have_url(re.compile("data=drawings-"))
    expect(status(page, "name")).not_to_be_empty()
    train(page)
    page.get_by_role("link", name="Now draw for it").click()
    expect(page.locator(".reader")).to_contain_text("Drawn: ring, equals")
    draw(page, equals(130))
    expect(page.locator("output")).to_have_text("equals")


def test_a_zip_of_pictures_is_previewed_and_a_bad_one_named(visit):
    packed, digits = io.BytesIO(), mlp.mnist().train[:200]
    with zipfile.ZipFile(packed, "w") as archive:
        for n, (pixels, label) in enumerate(zip(digits.inputs, digits.labels, strict=True)):
            with archive.open(f"set/{'odd' if label % 2 else 'even'}/{n}.png", "w") as file:
                Image.fromarray(pixels.view(28, 28).numpy()).save(file, "PNG")
    page = visit("/data")
    click(page, "Pictures")
    expect(page.get_by_text("animals.zip")).to_be_visible()
    upload(page, "cut.zip", packed.getvalue()[:999])
    expect(page.locator(".lab-problem")).to_contain_text("cut.zip: ")
    upload(page, "digits.zip", packed.getvalue())
    expect(page.locator(".lab-strip")).to_have_text(["even", "odd"])
    expect(page.get_by_text("200 examples in 2 classes")).to_be_visible()
