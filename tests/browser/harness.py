"""A real server and a real browser, for the tests and the benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
SERVE = (sys.executable, "-m", "mlp", "serve", "--no-browser", "--port")
CLASSROOM = (*SERVE[:-1], "--classroom", "--address", "127.0.0.1", "--port")
DESKTOP: dict[str, Any] = {"viewport": {"width": 1366, "height": 768}}
PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 3,
    "has_touch": True,
    "is_mobile": True,
}

# In a 500 × 500 box.
SEVEN = [[(130, 110), (240, 105), (360, 110), (300, 240), (230, 410)]]
FOUR = [[(190, 90), (130, 280), (370, 275)], [(300, 110), (295, 270), (290, 430)]]


@dataclass
class Server:
    port: int
    process: psutil.Popen
    output: IO[str]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self) -> str:
        return Path(self.output.name).read_text()

    @property
    def folder(self) -> Path:
        return Path(self.output.name).parent

    @property
    def code(self) -> str:
        return str(re.findall(r"code=(\w+)", self.log)[0])

    @property
    def teachers_link(self) -> str:
        return str(re.findall(r"http\S+/teacher\S+", self.log)[0])

    @property
    def workers(self) -> list[psutil.Process]:
        return [p for p in self.process.children() if "spawn_main" in " ".join(p.cmdline())]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running_server(
    command: Sequence[str] = SERVE, environment: Mapping[str, str] | None = None, port: int = 0
) -> Iterator[Server]:
    """`command` is given the port as its last argument, and runs in an empty folder."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as output:
        port = port or free_port()
        process = psutil.Popen(
            [*command, str(port)],
            cwd=folder,
            stdout=output,
            stderr=subprocess.STDOUT,
            env={**os.environ, "MLP_LAB_HOME": folder, **(environment or {})},
        )
        server = Server(port, process, output)
        try:
            while not _answers(server):
                assert process.poll() is None, server.log
                time.sleep(0.05)
            yield server
        finally:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                process.wait(30)


def _answers(server: Server) -> bool:
    with suppress(OSError), urllib.request.urlopen(f"{server.url}/_stcore/health", timeout=5):
        return True
    return False


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def running_browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=["--disable-gpu"])


def join(page: Page, server: Server, nickname: str, code: str = "") -> None:
    page.goto(f"{server.url}/join?code={code or server.code}")
    page.get_by_label("Nickname").fill(nickname)
    page.get_by_role("button", name="Join").click()


def press(page: Page, label: str) -> None:
    page.locator(".st-key-transport button", has_text=label).locator("visible=true").click()


def click(page: Page, label: str) -> None:
    page.locator("button:visible", has_text=label).first.click()


def go_to(page: Page, title: str) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text=title).locator("visible=true").first.click()


def upload(page: Page, name: str, content: bytes) -> None:
    file: Any = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    field = page.get_by_test_id("stFileUploaderDropzoneInput")
    expect(field).to_have_count(
        1, timeout=20_000
    )  # an emptied uploader lingers until the script ends
    field.set_input_files(file)


def draw(page: Page, strokes: Sequence[Sequence[tuple[float, float]]], touch: bool = False) -> None:
    canvas = page.locator(".lab canvas")
    canvas.wait_for()
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    assert box
    scale = min(box["width"], box["height"]) / 500
    finger = page.context.new_cdp_session(page)
    for stroke in strokes:
        first, *rest = [(box["x"] + x * scale, box["y"] + y * scale) for x, y in stroke]
        if touch:
            for kind, (x, y) in [("touchStart", first), *(("touchMove", point) for point in rest)]:
                event = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
                finger.send("Input.dispatchTouchEvent", event)
            finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            page.mouse.move(*first)
            page.mouse.down()
            for point in rest:
                page.mouse.move(*point, steps=2)
            page.mouse.up()


def fill(page: Page, label: str, text: str) -> None:
    field = page.locator(f'input[aria-label="{label}"]')
    field.click()
    field.fill(text)
    field.press("Enter")


def choose(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def status(page: Page, part: str) -> Locator:
    return page.locator(f':is(.story, .run-header dl) [data-text="{part}"]')


def wait_for_step(page: Page, step: int) -> int:
    """Waits until the Train page has drawn this step or a later one, and returns which."""
    drawn = "Number(document.querySelector('.lab-train')?.dataset.step)"
    return int(page.wait_for_function(f"{drawn} >= {step} && {drawn}").json_value())
