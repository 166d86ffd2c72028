"""A class over the real protocol, on loopback: python -m benchmarks.classroom [--students 30]

One student is a real browser. Everyone starts `quick` within 5 s, watches it, and then draws.
"""

import argparse
import asyncio
import json
import random
import threading
import time
from statistics import median, quantiles
from typing import Any

from playwright.sync_api import Page, expect

from benchmarks.students import Record, Student
from tests.browser.harness import (
    CLASSROOM,
    PHONE,
    SEVEN,
    Server,
    draw,
    join,
    press,
    running_browser,
    running_server,
    status,
)

START_WITHIN_SECONDS = 5
DRAWING_SECONDS = 8
PLAIN_PHONE: dict[str, Any] = PHONE | {"device_scale_factor": 1}  # it draws on the server's cores


async def simulate(students: list[Student], doodler: Student) -> tuple[list[Record], list[float]]:
    """The doodler draws all the while, so that strokes are timed when the server is busiest."""
    delays = random.Random(0)
    waits: list[float] = []
    doodling = asyncio.create_task(doodler.draw(3600, waits))
    for student in students:
        student.is_idle = False

    async def train_and_draw(student: Student) -> Record:
        await asyncio.sleep(delays.uniform(0, START_WITHIN_SECONDS))
        record = await student.train()
        if all(each.is_idle for each in students):
            doodling.cancel()
        await student.draw(DRAWING_SECONDS, record.strokes)
        return record

    return await asyncio.gather(*map(train_and_draw, students)), waits


def in_the_browser(page: Page) -> tuple[float, float]:
    """Seconds to its first frame, and to its end."""
    before = status(page, "name").inner_text()
    press(page, "Train")
    started = time.perf_counter()
    page.wait_for_function(
        """before => document.querySelector("[data-text=name]").textContent !== before
            && document.querySelector(".lab-train").dataset.step > 0""",
        arg=before,
    )
    first = time.perf_counter() - started
    expect(status(page, "message")).to_contain_text("Finished", timeout=600_000)
    finished = time.perf_counter() - started
    page.get_by_role("link", name="Now draw a digit for it").click()
    draw(page, SEVEN, touch=True)
    expect(page.locator("output")).to_have_text("7", timeout=60_000)
    page.go_back()
    expect(status(page, "message")).to_contain_text("Finished", timeout=60_000)
    return first, finished


def megabytes(server: Server) -> int:
    processes = [server.process, *server.workers]
    return round(sum(process.memory_info().rss for process in processes) / 1e6)


def summary(records: list[Record], waits: list[float], students: list[Student]) -> dict[str, float]:
    begun, ended = min(r.clicked for r in records), max(r.frames[-1] for r in records)
    all_begun, first_end = max(r.frames[0] for r in records), min(r.frames[-1] for r in records)
    rates = [
        sum(all_begun < t <= first_end for t in r.frames) / (first_end - all_begun) for r in records
    ]
    traffic = [each for student in students for each in student.traffic if each[0] >= begun]
    seconds = range(int(max(when for when, _ in traffic) - begun) + 1)
    by_second = [sum(size for when, size in traffic if s <= when - begun < s + 1) for s in seconds]
    strokes = [wait for record in records for wait in record.strokes]
    return {
        "first frame, worst (s)": max(r.frames[0] - r.clicked for r in records),
        "frames a second, lowest": min(rates),
        "frames a second, median": median(rates),
        "all finished (s)": ended - begun,
        "stroke while all train, 95th (ms)": 1000 * quantiles(waits, n=20)[-1],
        "stroke while all draw, 95th (ms)": 1000 * quantiles(strokes, n=20)[-1],
        "traffic, mean (Mbit/s)": 8e-6 * sum(by_second) / len(by_second),
        "traffic, busiest second (Mbit/s)": 8e-6 * max(by_second),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--own-widths", action="store_true", help="as in a pooled experiment")
    options = parser.parse_args()
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()

    with running_server(CLASSROOM) as server, running_browser() as browser:
        page = browser.new_context(**PLAIN_PHONE).new_page()
        join(page, server, "Real")
        expect(status(page, "name")).not_to_be_empty(timeout=60_000)
        students = [
            Student(server, seed, 256 + seed * options.own_widths)
            for seed in range(options.students)
        ]
        for student in students:
            asyncio.run_coroutine_threadsafe(student.join(), loop).result()
        *trainers, doodler = students
        for number in range(1, options.rounds + 1):
            cpu, started = time.process_time(), time.perf_counter()
            running = asyncio.run_coroutine_threadsafe(simulate(trainers, doodler), loop)
            time.sleep(START_WITHIN_SECONDS - 1)
            first, finished = in_the_browser(page)
            records, waits = running.result()
            figures = summary(records, waits, students) | {
                "browser's first frame (s)": first,
                "browser's run (s)": finished,
                "memory (MB)": megabytes(server),
                "simulator (cores)": (time.process_time() - cpu) / (time.perf_counter() - started),
                "errors": sum(len(s.errors) for s in students) + server.log.count("Traceback"),
            }
            print(
                f"Round {number}",
                json.dumps({k: round(v, 2) for k, v in figures.items()}),
                flush=True,
            )
        seen = [run for student in students for run in student.runs_seen]
        print(f"{len(seen)} runs, of which {len(seen) - len(set(seen))} were shown to two students")
        print(*{error for student in students for error in student.errors}, sep="\n")


if __name__ == "__main__":
    main()
