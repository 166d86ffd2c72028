"""From the command to a usable first page, with the browser open: python -m benchmarks.start"""

import time
from statistics import median

from playwright.sync_api import expect

from tests.browser.harness import (
    DESKTOP,
    press,
    running_browser,
    running_server,
    status,
    wait_for_step,
)

TRIALS = 5


def main() -> None:
    drawn, moving = [], []
    with running_browser() as browser:
        for _ in range(TRIALS):
            with browser.new_context(**DESKTOP) as context:
                page, started = context.new_page(), time.perf_counter()
                with running_server() as server:
                    page.goto(server.url)
                    page.locator(".loss .main-svg").first.wait_for()
                    drawn.append(time.perf_counter() - started)
                    press(page, "Train")
                    expect(status(page, "name")).to_contain_text("Run 1")
                    wait_for_step(page, 1)
                    moving.append(time.perf_counter() - started)
    print(
        f"Train is drawn after {median(drawn):.1f} s, and a run moves after {median(moving):.1f} s"
    )


if __name__ == "__main__":
    main()
