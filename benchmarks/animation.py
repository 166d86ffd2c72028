"""Films the real app for the README: python -m benchmarks.animation"""

import io
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect

from tests.browser.harness import DESKTOP, press, running_browser, running_server, status

PATH = Path(__file__).parents[1] / "docs/app.webp"
WIDTH = 960
FRAME_MS = 160
STROKES = [
    [(95, 150), (70, 210), (45, 275), (120, 275), (205, 270)],
    [(160, 160), (158, 260), (155, 370)],
    [
        (275, 200),
        (310, 155),
        (370, 150),
        (400, 200),
        (360, 270),
        (280, 355),
        (350, 352),
        (435, 355),
    ],
]


def frame(page: Page) -> Image.Image:
    picture = Image.open(io.BytesIO(page.screenshot(type="jpeg", quality=95)))
    return picture.resize(
        (WIDTH, WIDTH * picture.height // picture.width), Image.Resampling.LANCZOS
    )


def film_training(page: Page) -> list[Image.Image]:
    press(page, "Train")
    expect(status(page, "name")).to_contain_text("Run 1")
    frames = []
    while "Finished" not in status(page, "message").inner_text():
        frames.append(frame(page))
        time.sleep(0.02 * len(frames))  # the start is where most happens
    return frames + [frame(page)] * 8


def film_drawing(page: Page) -> list[Image.Image]:
    page.get_by_role("link", name="Now draw a digit for it").click()
    expect(page.locator(".reader")).to_contain_text("Run 1")
    box, frames = page.locator(".lab canvas").bounding_box(), []
    assert box
    for stroke in STROKES:
        for number, (x, y) in enumerate(stroke):
            page.mouse.move(box["x"] + x * box["width"] / 500, box["y"] + y * box["height"] / 500)
            if number == 0:
                page.mouse.down()
            time.sleep(0.1)
            frames.append(frame(page))
        page.mouse.up()
    expect(page.locator("output")).to_have_text("42")
    return frames + [frame(page)] * 14


def main() -> None:
    with running_server() as server, running_browser() as browser:
        page = browser.new_context(**DESKTOP).new_page()
        page.goto(server.url)
        page.locator(".loss .main-svg").first.wait_for()
        first, *rest = film_training(page) + film_drawing(page)
    first.save(PATH, save_all=True, append_images=rest, duration=FRAME_MS, loop=0, quality=55)
    print(f"{PATH}: {PATH.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
