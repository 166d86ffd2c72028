"""How quickly each page opens and answers, through a real browser: python -m benchmarks.pages"""

import time
from collections.abc import Callable
from functools import partial

from playwright.sync_api import Page, expect

from benchmarks.live import RECORDER, TRIALS, report, start
from mlp.lessons.library import load_lessons
from tests.browser.harness import (
    DESKTOP,
    SEVEN,
    Server,
    draw,
    running_browser,
    running_server,
    status,
)

DRAWN = {
    "Train": ".lab-train .accuracy .scatterlayer .trace",
    "Draw": ".lab-draw .lit svg",
    "Inspect": ".lab-inspect .layers img[src]",
    "Playground": ".lab-playground[data-step]",
    "Learn": ".lab-figure svg",
}
TABS = ("Weights", "Layers over time", "Mistakes", "Neurons", "Maps", "What if?")

# From a user's event to the first painted frame in which `selector` matches.
STOPWATCH = """selector => {
  window.elapsed = new Promise((resolve) => {
    const begin = ({ timeStamp }) => {
      const done = () => resolve(performance.now() - timeStamp);
      const look = () => requestAnimationFrame(matches() ? done : look);
      look();
    };
    const [css, text] = selector.split(" ~~ ");
    const matches = () => document.querySelector(css)?.textContent.includes(text ?? "");
    const first = { capture: true, once: true };
    for (const kind of ["pointerdown", "input"]) addEventListener(kind, begin, first);
  });
}"""


def milliseconds(page: Page, action: Callable[[], None], until: str) -> float:
    """`until` is a CSS selector, and optionally " ~~ " and some text that it must hold."""
    page.evaluate(STOPWATCH, until)
    action()
    return float(page.evaluate("elapsed"))


def opening(page: Page, server: Server) -> None:
    times: dict[str, list[float]] = {name: [] for name in DRAWN}
    page.goto(server.url + "/learn")
    for _ in range(TRIALS + 1):
        for name, drawn in DRAWN.items():
            time.sleep(0.5)
            link = page.get_by_test_id("stTopNavLink").filter(has_text=name).first
            times[name].append(milliseconds(page, link.click, drawn))
    for name, drawn in DRAWN.items():
        report(f"{name}: from its link", times[name][1:], "ms")
        loads = []
        for _ in range(TRIALS):
            page.goto(f"{server.url}/{name.lower().replace('train', '')}")
            loads.append(
                page.wait_for_function(
                    "s => document.querySelector(s) && performance.now()", arg=drawn
                ).json_value()
            )
        report(f"{name}: loading its address", loads, "ms")


def inspecting(page: Page, server: Server, link: str, name: str) -> None:
    page.goto(server.url + link)
    page.locator(DRAWN["Train"]).first.wait_for(state="attached")
    start(page)
    expect(status(page, "message")).to_contain_text("Finished")
    page.goto(server.url + "/inspect")
    page.locator(DRAWN["Inspect"]).first.wait_for()
    slider = page.locator(".time")
    last = int(slider.get_attribute("max") or 0)
    for tab in TABS:
        page.get_by_role("tab", name=tab).click()
        time.sleep(1.5)
        times = []
        for index in range(1, last, max(1, last // 6)):
            step = page.locator(".lab-inspect").get_attribute("data-step")
            moved = f".lab-inspect:not([data-step='{step}'])"
            times.append(milliseconds(page, partial(slider.fill, str(index)), moved))
        report(f"Time slider, {name}: {tab}", times, "ms")
    page.get_by_role("tab", name="Neurons").click()
    keys, title = (
        page.locator("[data-tab=neurons] .keys button"),
        "[data-tab=neurons] [data-text=title]",
    )
    taps = [
        milliseconds(page, keys.nth(n).click, f"{title} ~~ neuron {n + 1}") for n in range(1, 6)
    ]
    report(f"Tap on a neuron, Inspect, {name}", taps, "ms")


def tapping(page: Page, server: Server) -> None:
    page.goto(server.url + "/draw")
    draw(page, SEVEN)
    layers = [page.locator(f'.lit [data-layer="{n}"]') for n in (1, 0)]
    taps = [
        milliseconds(page, layers[n % 2].click, f".neuron h3 ~~ Layer {2 - n % 2}")
        for n in range(6)
    ]
    report("Tap on a neuron, Draw", taps, "ms")
    page.goto(server.url + "/playground")
    tiles = page.locator('.diagram [data-layer="0"]')
    taps = [
        milliseconds(page, tiles.nth(n).click, f".editor h2 ~~ neuron {n + 1}") for n in range(5)
    ]
    report("Tap on a neuron, Playground", taps, "ms")


def playing(page: Page, server: Server) -> None:
    page.goto(server.url + "/playground")
    page.locator(DRAWN["Playground"]).wait_for()
    rates, seconds = [], []
    for _ in range(TRIALS):
        before = start(page)
        time.sleep(5)
        log = page.evaluate("log")
        frames = {
            f["step"]: f["time"] for f in log["frames"][::-1] if f["name"] != before and f["step"]
        }
        assert "Finished" in log["frames"][-1]["message"]
        rates.append(1000 * (len(frames) - 1) / (max(frames.values()) - min(frames.values())))
        seconds.append((max(frames.values()) - log["clicks"][-1]) / 1000)
    report("Playground: frames a second", rates, "")
    report(
        f"Playground: click to the spiral at {status(page, 'accuracy').inner_text()}", seconds, "s"
    )


def learning(page: Page, server: Server) -> None:
    times = []
    for lesson in load_lessons()[0]:
        page.goto(f"{server.url}/learn?lesson={lesson}")
        button = page.get_by_role("button", name="Run the experiment")
        times.append(milliseconds(page, button.click, ".st-key-explanation") / 1000)
    report("A lesson's experiment, click to explanation", times, "s")


def main() -> None:
    expect.set_options(timeout=120_000)
    with running_server() as server, running_browser() as browser:
        page = browser.new_context(**DESKTOP).new_page()
        page.add_init_script(RECORDER)
        opening(page, server)
        tapping(page, server)
        playing(page, server)
        learning(page, server)
        inspecting(page, server, "/?preset=default", "default")
        inspecting(
            page, server, "/?preset=quick&hidden=2800,2800&epochs=1&train_size=10000", "10 million"
        )


if __name__ == "__main__":
    main()
