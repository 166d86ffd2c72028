"""Pages and commands, at a usual size and at ten times that: python -m benchmarks.scale"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, expect

import mlp
from mlp.runs.lab import Lab
from mlp.runs.sweeps import grid_trials, start_sweep
from mlp.spreadsheets import csv_bytes
from mlp.storage import LOCAL_OWNER
from mlp.training.presets import adjust, preset_settings
from tests.browser.harness import (
    DESKTOP,
    click,
    go_to,
    press,
    running_browser,
    running_server,
    status,
)

Times = dict[str, float]


def survey(rows: int) -> bytes:
    """Twenty numbers and four categories, with gaps, and a label of 12 classes."""
    random = np.random.default_rng(7)
    numbers = random.normal(50, 20, (rows, 20)).round(2)
    labels = (numbers @ random.normal(size=(20, 12))).argsort(axis=0).argsort(axis=0).argmax(axis=1)
    cells = np.column_stack([numbers, random.choice(["north", "south", "east", ""], (rows, 4))])
    header = [*(f"question {n}" for n in range(24)), "class"]
    return csv_bytes(
        header, ([*row, f"group {label}"] for row, label in zip(cells, labels, strict=True))
    )


def fill_with_runs(count: int) -> None:
    """Half are in sweeps. All are tiny, but have the curves of a long run."""
    settings = adjust(preset_settings("quick"), {"hidden": 8, "train_size": 128, "epochs": 100})
    with closing(Lab()) as lab:
        for _ in range(count // 100):
            start_sweep(lab, LOCAL_OWNER, grid_trials(settings, {"lr": list("12345")}, seeds=10))
        model = mlp.train("quick", hidden=8, train_size=128, epochs=100)
        for number in range(count // 2):
            lab.adopt(LOCAL_OWNER, model, f"Model {number}")
        while not all(run.is_saved for run in lab.runs(LOCAL_OWNER)):
            time.sleep(0.2)


def time_pages(page: Page, table: Path, times: Times) -> None:
    def timed(name: str, action: Callable[[], object], until: str) -> None:
        time.sleep(1)
        started = time.perf_counter()
        action()
        page.locator(until).first.wait_for(state="attached")
        times[name] = time.perf_counter() - started

    timed("Runs page", lambda: go_to(page, "Runs"), "[class*=st-key-card-] >> nth=7")
    timed("Tick a run", page.locator(".stCheckbox label").last.click, ":text('Delete 1 ticked')")
    timed("Inspect page", lambda: go_to(page, "Inspect"), ".layers img[src]")
    timed("Compare page", lambda: go_to(page, "Compare"), ".lab-compare .main-svg")
    timed("A sweep's results", lambda: click(page, "Sweep"), ".results td")
    timed("Data page", lambda: go_to(page, "Data"), ".lab-table")
    timed(
        "Upload a table",
        lambda: page.locator("input[type=file]").set_input_files(table),
        ":text('question 19')",
    )
    timed("Train on it", lambda: click(page, "Train on it"), ".lab-train .main-svg")
    press(page, "Full speed")
    timed("Its run", lambda: press(page, "Train"), ".story :text('Finished')")
    expect(status(page, "name")).to_contain_text("survey")
    timed("Predict page", page.get_by_role("link", name="Now predict").click, ".lab-bars")
    timed(
        "Predict a table",
        lambda: page.locator("input[type=file]").set_input_files(table),
        ":text('their predictions')",
    )


def time_commands(folder: Path, width: int, times: Times) -> None:
    commands = {
        "train --data": "train --data survey.csv --out table.safetensors",
        "predict a table": "predict survey.csv --model table.safetensors",
        "train, one epoch": f"train --preset quick --epochs 1 --hidden {width},128 --out m",
        "export a project": "export m --to m.zip",
        "export a report": "export m --to m.html",
        "sweep": f"sweep --data penguins --vary lr 0.001 0.01 --seeds {width // 128}",
    }
    for name, flags in commands.items():
        started, command = time.perf_counter(), [sys.executable, "-m", "mlp", *flags.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        times[f"mlp-lab {name}"] = time.perf_counter() - started


def measure(scale: int) -> Times:
    times: Times = {}
    with tempfile.TemporaryDirectory() as home:
        os.environ["MLP_LAB_HOME"] = home
        (table := Path(home, "survey.csv")).write_bytes(survey(20_000 * scale))
        fill_with_runs(100 * scale)
        with running_browser() as browser:
            page, started = browser.new_context(**DESKTOP).new_page(), time.perf_counter()
            page.set_default_timeout(120_000)
            with running_server(environment={"MLP_LAB_HOME": home}) as server:
                page.goto(server.url)
                page.locator(".loss .main-svg").first.wait_for()
                times["Start, to the first page"] = time.perf_counter() - started
                time_pages(page, table, times)
        time_commands(Path(home), 256 * scale, times)
    return times


def main() -> None:
    usual, large = measure(1), measure(10)
    print("Seconds, with 100 saved runs, 20,000 rows, 256 neurons and 4 sweep runs, then ten times")
    for name in usual:
        print(f"{name:28}{usual[name]:7.2f}{large[name]:7.2f}")


if __name__ == "__main__":
    main()
