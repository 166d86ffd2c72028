"""A class from the outside: a teacher's browser, students' browsers, and strangers."""

import csv
import io
import re
import zipfile
from contextlib import ExitStack

import cv2
import numpy as np
import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import mlp
from mlp.data.tables.example import PENGUINS
from mlp.ui.assets import ADDRESS
from tests.browser.harness import (
    CLASSROOM,
    DESKTOP,
    FOUR,
    PHONE,
    SEVEN,
    choose,
    click,
    draw,
    fill,
    go_to,
    join,
    press,
    running_server,
    status,
    upload,
)
from tests.support import wait_until

AWKWARD = "=<b>李</b> ![](x)"
SMALL = "/?preset=quick&hidden=32&train_size=3000"


@pytest.fixture(scope="module")
def server():
    with running_server(CLASSROOM) as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture
def new_page(browser):
    pages, errors = [], []

    def new_page(device=DESKTOP):
        pages.append(page := browser.new_context(**device).new_page())
        page.on("pageerror", errors.append)
        return page

    yield new_page
    for page in pages:
        assert page.get_by_test_id("stException").count() == 0
        page.context.close()
    assert errors == []


@pytest.fixture
def teacher(new_page, server):
    """At the head of a new class."""
    page = new_page()
    page.goto(server.teachers_link)
    expect(page).to_have_url(server.url + "/class")
    if "Nobody" not in page.locator(".verdict:not(:empty)").inner_text():
        erase(page)
        section(page, "Board")
    return page


@pytest.fixture
def student(new_page, server, teacher):
    section(teacher, "Students")
    code = teacher.get_by_text("Class code ").inner_text().split()[-1]
    section(teacher, "Board")

    def student(nickname, device=DESKTOP):
        join(page := new_page(device), server, nickname, code)
        expect(page.locator(".st-key-nickname")).to_have_text(nickname)
        return page

    student.code = code
    return student


def section(teacher, name):
    teacher.locator(".st-key-class-section").get_by_text(name, exact=True).first.click()


def erase(teacher):
    section(teacher, "Students")
    click(teacher, "End the class")
    click(teacher, "End and erase")
    expect(teacher.get_by_text("Open the projector view, which")).to_be_visible()
    teacher.keyboard.press("Escape")


def train(page, ending="Finished"):
    expect(status(page, "name")).not_to_be_empty()
    name = status(page, "name").inner_text()
    press(page, "Full speed")
    press(page, "Train")
    expect(status(page, "name")).not_to_have_text(name)
    expect(status(page, "message")).to_contain_text(ending)


def cookie_of(page):
    return {"Cookie": "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())}


def socket(server, view, page=None):
    path = view if view.startswith("/") else f"/lab/live/{view}"
    return connect(
        f"ws://127.0.0.1:{server.port}{path}", additional_headers=page and cookie_of(page)
    )


def get(server, path, page=None, **headers):
    headers |= cookie_of(page) if page else {}
    return requests.get(server.url + path, headers=headers, allow_redirects=False, timeout=30)


def first_download(page):
    go_to(page, "Runs")
    click(page, "Download")
    return "/" + page.get_by_role("link", name="Model file").first.get_attribute("href")


def test_strangers_get_nothing_even_from_loopback(server, new_page):
    paths = ["/", "/class", "/_stcore/host-config", "/_stcore/metrics", f"/{ADDRESS}/train.js"]
    for path in [*paths, "/lab/class/results.csv", "/lab/download/a/model", "/teacher?key=é"]:
        assert get(server, path, Cookie="mlp_lab_pass=local").status_code == 403
    for view in ("train", "board", "/_stcore/stream"):
        with pytest.raises(InvalidStatus, match="403"), socket(server, view):
            pass
    page = new_page(PHONE)
    page.goto(server.url + "/class")
    expect(page).to_have_url(server.url + "/join")
    join(page, server, AWKWARD, code="WRONG1")
    expect(page.get_by_role("alert")).to_have_text("That is not this class's code.")
    expect(page.get_by_label("Nickname")).to_have_value(AWKWARD)

    def guess(code, **headers):
        form = {"code": code, "nickname": "Guesser"}
        return requests.post(f"{server.url}/join", form, headers=headers, timeout=30).status_code

    assert guess(server.code, Origin="http://school.example") == 403
    elsewhere = {"X-Forwarded-For": "192.0.2.1"}  # as a proxy on this computer would say
    assert [guess("AAAAAA", **elsewhere) for _ in range(21)] == [403] * 20 + [429]
    assert guess(server.code, **elsewhere) == 429


def test_work_is_private_sealed_and_erased(server, teacher, student, new_page, tmp_path):
    projector = teacher.context.new_page()
    projector.goto(server.url + "/projector")
    picture = np.frombuffer(projector.locator(".lab-invitation img").screenshot(), np.uint8)
    link = cv2.QRCodeDetector().detectAndDecode(cv2.imdecode(picture, cv2.IMREAD_GRAYSCALE))[0]
    assert link == f"{server.url}/join?code={student.code}"
    assert server.teachers_link.partition("=")[2] not in projector.content()

    ada, bob = student(AWKWARD), student("Bob")
    expect(ada.get_by_role("combobox", name="Preset")).to_have_value("Quick (98%)")
    go_to(ada, "Data")
    upload(ada, "secret.csv", PENGUINS.read_bytes())
    expect(ada.locator(".lab-text strong").get_by_text("secret.csv")).to_be_visible()
    click(ada, "Train on it")
    expect(ada).to_have_url(re.compile(r"/\?preset=default&data=table-"))
    bob.goto(ada.url)
    expect(bob.locator(".lab-problem").first).to_contain_text("not stored here")
    ada.goto(server.url + SMALL)
    train(ada)
    expect(status(ada, "test")).to_have_text("sealed")
    expect(status(bob, "name")).to_contain_text("Ready-made")

    model = first_download(ada)
    assert get(server, model, bob).status_code == 404
    assert get(server, "/lab/class/results.csv", bob).status_code == 403
    with socket(server, "compare", bob) as line:
        line.send(f'{{"runs": ["{model.split("/")[3]}"]}}')
        assert '"rows":[]' in line.recv()
    for view in ("board", "wall", "projected"):
        with pytest.raises(InvalidStatus, match="403"), socket(server, view, bob):
            pass
    bob.goto(server.url + "/class")
    expect(bob.get_by_text("Page not found")).to_be_visible()
    bob.goto(server.url + "/data")
    click(bob, "Pictures")
    expect(bob.get_by_text("animals.zip")).to_be_visible()
    expect(bob.get_by_text("folder on this computer")).to_have_count(0)

    def taken_home():
        (tmp_path / "model").write_bytes(get(server, model, ada).content)
        project = zipfile.ZipFile(io.BytesIO(get(server, model[:-5] + "project", ada).content))
        report = get(server, model[:-5] + "report", ada).content.decode()
        arrays = np.load(io.BytesIO(project.read("data.npz")))
        return (
            mlp.load(tmp_path / "model").test_accuracy is not None,
            "Test accuracy" in report,
            any("test" in name for name in arrays),
        )

    assert taken_home() == (False, False, False)
    teacher.locator(".results td", has_text=f"1. {AWKWARD}").click()
    expect(projector.locator(".lab-headline")).to_have_text(AWKWARD)
    expect(status(projector, "test")).to_have_text("sealed")
    teacher.get_by_text("Reveal test accuracy").click()
    expect(status(projector, "test")).to_contain_text("%")
    assert taken_home() == (True, True, True)
    teacher.get_by_text("Hide names").click()
    expect(projector.locator(".lab-headline")).to_have_text("Student 1")
    results = get(server, "/lab/class/results.csv", teacher).content.decode("utf-8-sig")
    assert [row[0] for row in csv.reader(results.splitlines())][1:] == [f"'{AWKWARD}", "Bob"]

    projector.goto(server.url + SMALL)
    train(projector)
    own = first_download(projector)
    assert get(server, own, ada).status_code == 404
    with socket(server, "draw", ada) as line:
        erase(teacher)
        line.send('{"strokes": []}')
        with pytest.raises(ConnectionClosed):
            line.recv()
    expect(ada).to_have_url(server.url + "/join")
    assert get(server, own, teacher).status_code == 200
    stored = b"".join(f.read_bytes() for f in server.folder.rglob("*") if f.is_file())
    assert not re.search(b"student-|secret.csv|" + re.escape(AWKWARD.encode()), stored)


def test_the_teacher_hands_out_locks_pauses_and_pools(server, teacher, student):
    ada, bob = student("Ada", PHONE), student("Bob")
    go_to(bob, "Runs")
    teacher.goto(server.url + SMALL)
    expect(status(teacher, "name")).not_to_be_empty()
    go_to(teacher, "Class")
    section(teacher, "Hand out")
    choose(teacher, "Or lock these", "Hidden layers")
    teacher.keyboard.press("Escape")
    expect(teacher.get_by_text("That is Quick (98%), Hidden layers: 32")).to_be_visible()
    teacher.locator(".stButton button:visible", has_text="Hand out").click()
    for page in (ada, bob):
        expect(page.locator('input[aria-label="Hidden layers"]')).to_have_value("32")
        expect(page.locator('input[aria-label="Hidden layers"]')).to_be_disabled()

    teacher.get_by_text("Pause everyone").click()
    bob.goto(server.url + "/?preset=quick&hidden=500&train_size=3000&lr=50")
    expect(bob.locator(".stAlert")).to_contain_text("paused the class")
    train(bob, "your teacher has paused")
    teacher.get_by_text("Pause everyone").click()
    expect(status(bob, "message")).to_contain_text("diverged")
    expect(status(bob, "name")).to_contain_text("(32 ReLU)")
    section(teacher, "Board")
    expect(teacher.locator(".results .trouble")).to_contain_text("Rate too high")
    expect(teacher.locator(".verdict")).to_contain_text("2 of 2 here, 0 training, 1 stuck")

    section(teacher, "Pooled experiment")
    click(teacher, "different width")
    for page, width in ((ada, "23"), (bob, "1")):
        expect(page.locator('input[aria-label="Hidden layers"]')).to_have_value(width)
        train(page)
    expect(teacher.locator(".verdict")).to_contain_text("2 of 2 results are in")
    expect(teacher.locator(".lab-board .scatterlayer .point")).to_have_count(2)

    teacher.get_by_text("Joining is open").click()
    expect(teacher.get_by_role("switch", name="Joining is open")).not_to_be_checked()
    form = {"code": student.code, "nickname": ""}
    wait_until(lambda: "is closed" in requests.post(f"{server.url}/join", form, timeout=30).text)


def test_guesses_and_handwriting(server, teacher, student):
    ada, bob = student("Ada", PHONE), student("Bob")
    section(teacher, "Guesses")
    choose(teacher, "Lesson", "2. ")
    click(teacher, "Send everyone there")
    for page in (ada, bob):
        expect(page).to_have_url(re.compile("lesson=2-"))
        page.locator(".stRadio", has_text="Guess first").locator(
            "[role=radiogroup] label"
        ).first.click()
    expect(teacher.locator(".verdict")).to_contain_text("2 of 2 have guessed")
    click(ada, "Run the experiment")
    expect(ada.locator(".st-key-explanation")).to_be_visible()
    expect(bob.locator(".st-key-explanation")).to_have_count(0)
    click(bob, "Run the experiment")
    expect(bob.locator(".st-key-explanation")).to_be_visible()
    expect(ada.locator(".results")).not_to_contain_text(re.compile("done|finished"))
    expect(bob.locator(".results")).to_have_text(ada.locator(".results").text_content())

    section(teacher, "Handwriting")
    click(teacher, "Ask everyone to draw")
    click(teacher, "Project this")
    projector = teacher.context.new_page()
    projector.goto(server.url + "/projector")
    for page in (ada, bob):
        for count, strokes in enumerate((SEVEN, FOUR), start=1):
            expect(page.locator(".lab-headline")).to_have_text(re.compile(r"Draw a \d"))
            draw(page, strokes, touch=page is ada)
            click(page, "Add this one")
            expect(page.locator(".lab-strip img")).to_have_count(count)
    waiting = teacher.locator(".waiting .tiles button")
    expect(waiting).to_have_count(4)
    expect(projector.locator(".lab-wall .story")).to_contain_text("Drawings: 0")
    expect(projector.locator(".lab-wall img")).to_have_count(0)
    waiting.first.click()
    expect(waiting).to_have_count(3)
    teacher.wait_for_timeout(1500)  # the button leaves out what came in the last second
    click(teacher, "Put these on the wall")
    expect(projector.locator(".lab-wall img")).to_have_count(3)
    click(teacher, "Fine-tune on half")
    expect(projector.locator('[data-text="own_after"]')).to_have_text(re.compile(r"\d of [12]"))


def test_a_restart_a_lost_cookie_and_a_removal(new_page, tmp_path):
    home = {"MLP_LAB_HOME": str(tmp_path)}
    ada, teacher, replacement = new_page(PHONE), new_page(), new_page()
    with ExitStack() as servers:
        first = servers.enter_context(running_server(CLASSROOM, home))
        teacher.goto(first.teachers_link)
        join(ada, first, "Ada")
        expect(ada.locator(".st-key-nickname")).to_have_text("Ada")
        ada.goto(first.url + SMALL)
        train(ada)
        name, accuracy = (status(ada, part).inner_text() for part in ("name", "accuracy"))
        first.process.kill()
        expect(ada.locator(".lab-train .offline-note")).to_be_visible()

        server = servers.enter_context(running_server(CLASSROOM, home, first.port))
        expect(ada.locator(".lab-train .offline-note")).to_be_hidden()
        assert server.code == first.code
        teacher.goto(server.url + "/class")
        section(teacher, "Students")
        fill(teacher, "Rename", "Ada L")
        expect(ada.locator(".st-key-nickname")).to_have_text("Ada L", timeout=40_000)
        expect(status(ada, "accuracy")).to_have_text(accuracy)

        click(teacher, "Make a rejoin code")
        code = teacher.get_by_text(re.compile(r"Rejoin code \w{8}")).inner_text().split()[-1]
        join(replacement, server, "", code.lower())
        expect(status(replacement, "name")).to_contain_text(name.partition(" on ")[0])
        expect(ada).to_have_url(server.url + "/join")
        join(ada, server, "", code)
        expect(ada.get_by_role("alert")).to_contain_text("not this class's code")

        click(teacher, "Remove")
        click(teacher, "Remove them, and erase")
        expect(replacement).to_have_url(server.url + "/join")
        assert "Traceback" not in first.log + server.log
