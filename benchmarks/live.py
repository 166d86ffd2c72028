"""The app's responsiveness and memory, through a real browser: python -m benchmarks.live"""

import json
import subprocess
import sys
import time
from statistics import median, quantiles

import psutil
from playwright.sync_api import Page, expect

from tests.browser.harness import (
    DESKTOP,
    Server,
    press,
    running_browser,
    running_server,
    status,
    wait_for_step,
)

TRIALS = 5
MEMORY_RUNS = 20

# Times are taken inside the page, so they hold none of the test driver's delays.
RECORDER = """
window.log = { clicks: [], frames: [], answers: [] };
addEventListener("click", (event) => log.clicks.push(event.timeStamp), true);
new MutationObserver(([{ target }]) => log.frames.push({
  time: performance.now(),
  step: Number(target.dataset.step),
  name: target.querySelector("[data-text=name]")?.textContent,
  message: target.querySelector("[data-text=message]")?.textContent,
})).observe(document, { subtree: true, attributeFilter: ["data-step"] });

// A movement is answered by the reply to the first request sent after it, once that is painted.
let unsent = [];
addEventListener("pointermove", (event) => event.buttons && unsent.push(event.timeStamp), true);
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  if (this.url.endsWith("/draw")) {
    const moves = unsent.splice(0);
    const painted = () => log.answers.push(...moves.map((time) => performance.now() - time));
    this.addEventListener("message", () => requestAnimationFrame(painted), { once: true });
  }
  send.call(this, data);
};
"""


def start(page: Page) -> str:
    before = status(page, "name").inner_text()
    page.evaluate("log.frames.length = 0")
    press(page, "Train")
    expect(status(page, "name")).not_to_have_text(before)
    return before


def whole_run(page: Page, server: Server) -> dict[str, float]:
    before, memory = start(page), 0.0
    while "Finished" not in status(page, "message").inner_text():
        memory = max(memory, megabytes(server))
        time.sleep(1)
    log = page.evaluate("log")
    click = log["clicks"][-1]
    frames = {
        f["step"]: f["time"] for f in log["frames"][::-1] if f["name"] != before and f["step"]
    }
    first, last = min(frames.values()), max(frames.values())
    return {
        "first frame": (first - click) / 1000,
        "frames a second": 1000 * (len(frames) - 1) / (last - first),
        "seconds": (last - click) / 1000,
        "memory": memory,
    }


def pause_seconds(page: Page) -> float:
    """Until the last frame that moves, or the word Paused, whichever is later."""
    start(page)
    wait_for_step(page, 1000)
    press(page, "Pause")
    time.sleep(1.5)
    log = page.evaluate("log")
    last = log["frames"][-1]
    assert last["message"].startswith("Paused")
    still = next(frame for frame in log["frames"] if frame["message"] == last["message"])
    return float(still["time"] - log["clicks"][-1]) / 1000


def pointer_milliseconds(page: Page, server: Server) -> float:
    page.goto(server.url + "/draw")
    page.locator(".bar").first.wait_for()
    for stroke in range(10):
        page.locator(".pad canvas").hover(position={"x": 100 + 10 * stroke, "y": 60})
        page.mouse.down()
        for move in range(40):
            page.mouse.move(150 + 5 * move + 10 * stroke, 220 + (move * move) % 200)
        page.mouse.up()
    time.sleep(0.5)
    return float(quantiles(page.evaluate("log.answers"), n=20)[-1])


def megabytes(server: Server) -> float:
    """Resident memory, which counts the libraries that the processes share once for each."""
    processes = [server.process, *server.process.children(recursive=True)]
    return sum(process.memory_info().rss for process in processes) / 1e6


def command_line_seconds() -> float:
    command = [sys.executable, "-m", "mlp", "train", "--json", "--device", "cpu", "--threads", "1"]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.cpu_affinity([0])
        return float(json.loads(process.communicate()[0])["train_seconds"])


def report(what: str, values: list[float], unit: str) -> None:
    print(f"{what:58} {median(values):7.2f} {unit}  ({min(values):.2f} to {max(values):.2f})")


def main() -> None:
    expect.set_options(timeout=60_000)
    with running_server() as server, running_browser() as browser:
        page = browser.new_context(**DESKTOP).new_page()
        page.add_init_script(RECORDER)
        page.goto(server.url + "/?preset=default&device=cpu")
        page.locator(".main-svg").first.wait_for()

        eased = [whole_run(page, server) for _ in range(TRIALS)]
        report("Click on Train to the first moving frame", [r["first frame"] for r in eased], "s")
        report("Frames a second, default pace", [r["frames a second"] for r in eased], "")
        press(page, "Full speed")
        full, shares = [], []
        for trial in range(MEMORY_RUNS - TRIALS):
            full.append(whole_run(page, server))
            if trial < TRIALS:
                shares.append(100 * command_line_seconds() / full[-1]["seconds"])
        report("Frames a second, full pace", [r["frames a second"] for r in full], "")
        report("Speed from click to last frame, against the command line", shares, "%")
        print("Peak MB in each run:", *(round(r["memory"]) for r in eased + full))
        report("Pause takes effect", [pause_seconds(page) for _ in range(TRIALS)], "s")

        report(
            "Pointer to probabilities, 95th percentile", [pointer_milliseconds(page, server)], "ms"
        )
        page.goto(server.url + "/?preset=default&device=cpu&epochs=1000")
        page.locator(".main-svg").first.wait_for()
        start(page)
        wait_for_step(page, 700)
        report("The same while the network trains", [pointer_milliseconds(page, server)], "ms")


if __name__ == "__main__":
    main()
