import os

import pytest
from playwright.sync_api import expect

from tests.browser.harness import DESKTOP, find_browser, running_browser, running_server

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    if not find_browser():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Chromium or Chrome is not installed"
        )
    with running_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def server():
    with running_server() as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture
def visit(browser, server):
    """Opens a page in a new browser profile. No page may raise an error or call outside."""
    pages, errors, addresses = [], [], []

    def visit(path="/", device=DESKTOP):
        page = browser.new_context(**device).new_page()
        pages.append(page)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        page.on("websocket", lambda socket: addresses.append(socket.url.replace("ws", "http", 1)))
        page.goto(server.url + path)
        page.locator(
            ".lab :is(.main-svg, .bar, svg[role=img], img[src]), .stRadio, .lab-text"
        ).first.wait_for()
        return page

    yield visit
    for page in pages:
        assert page.get_by_test_id("stException").count() == 0
        page.context.close()
    assert errors == []
    assert [a for a in addresses if not a.startswith((server.url, "blob:", "data:"))] == []
