"""Accuracy on real handwriting: python -m benchmarks.handwriting FOLDER [--model FILE]

FOLDER holds any of pen-strokes.jsonl, and folders of pictures that each have a labels.csv.
Samples go through the path that the canvas and uploads take, which is never told how many
digits there are.
"""

import argparse
import csv
import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

import mlp
from mlp.reading.files import read_picture_file
from mlp.reading.reader import Reader, Reading
from mlp.reading.strokes import page_of_strokes
from mlp.runs.ready_made import ready_made

TUNING_WRITERS = 20  # the first, in order of their names

Results = list[tuple[str, Reading]]


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, left in enumerate(a, start=1):
        above, row = row, [i]
        for j, right in enumerate(b):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + (left != right)))
    return row[-1]


def is_flagged(reading: Reading) -> bool:
    return not reading.digits or any(digit.doubtful for digit in reading.digits)


def report(name: str, results: Results) -> None:
    right = [reading for label, reading in results if reading.text == label]
    wrong = [reading for label, reading in results if reading.text != label]
    if any(len(label) > 1 for label, _ in results):
        digits = sum(len(label.replace(" ", "")) for label, _ in results)
        edits = sum(edit_distance(label, reading.text) for label, reading in results)
        print(f"{name}: {1 - edits / digits:.2%}, {edits} edits in {digits} digits", end="; ")
        print(f"{len(right)} of {len(results)} exactly right")
        return
    print(f"{name}: {len(right) / len(results):.2%}, {len(right)} of {len(results)}")
    total = Counter(label for label, _ in results)
    hits = Counter(reading.text for reading in right)
    print("   ", "  ".join(f"{d}: {hits[d]}/{total[d]}" for d in sorted(total)))
    single = [reading.digits[0].confidence for _, reading in results if len(reading.digits) == 1]
    print(
        f"    not one digit: {len(results) - len(single)}; mean confidence {np.mean(single):.2%}; "
        f"flagged {sum(map(is_flagged, wrong))} of {len(wrong)} misreads "
        f"and {sum(map(is_flagged, right))} of {len(right)} right readings"
    )


def composed_lines(samples: list[dict[str, Any]], count: int) -> list[tuple[str, list[Any]]]:
    """One writer's digits set in one or two lines, from almost touching to well apart."""
    random, pages = np.random.default_rng(0), []
    for _ in range(count):
        writer = samples[random.integers(len(samples))]["writer"]
        own = [sample for sample in samples if sample["writer"] == writer]
        strokes, lines = [], []
        for line in range(random.integers(1, 3)):
            left, chosen = 0.0, [own[i] for i in random.choice(len(own), random.integers(2, 6))]
            for sample in chosen:
                points = np.concatenate([stroke for stroke in sample["strokes"] if stroke])
                scale = random.uniform(85, 115) / np.ptp(points[:, 1])
                corner = np.array([left, 160 * line + random.uniform(-10, 10)])
                low = points.min(axis=0)
                strokes += [((s - low) * scale + corner).tolist() for s in sample["strokes"] if s]
                left += np.ptp(points[:, 0]) * scale + random.uniform(3, 40)
            lines.append("".join(str(sample["label"]) for sample in chosen))
        pages.append((" ".join(lines), strokes))
    return pages


def scribbles(count: int) -> list[list[Any]]:
    """Random walks, spirals, zigzags and stars: none made as the training scribbles are."""
    random, drawings = np.random.default_rng(0), []
    for index in range(count):
        t, turns = np.linspace(0, 1, 200), random.uniform(2, 5)
        angle, corners = 2 * np.pi * turns * t, np.arange(random.integers(6, 12))
        shapes: list[Any] = [
            np.cumsum([f(random.normal(0, 0.45, 200).cumsum()) for f in (np.cos, np.sin)], axis=1),
            (t * np.cos(angle), t * np.sin(angle)),
            (corners / len(corners), corners % 2 + random.normal(0, 0.1, len(corners))),
            (np.cos(corners * 2.51), np.sin(corners * 2.51)),
        ]
        x, y = shapes[index % 4]
        turned = (x + 1j * y) * np.exp(1j * random.uniform(0, 2 * np.pi))
        drawings.append([np.stack([turned.real, turned.imag], axis=1).tolist()])
    return drawings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", help="default: the ready-made network")
    parser.add_argument("--tuning", action="store_true", help="leave out the held-back writers")
    options = parser.parse_args()
    reader = Reader(mlp.load(options.model) if options.model else ready_made())

    for path in options.folder.glob("*.jsonl"):
        samples = [json.loads(line) for line in path.read_text().splitlines()]
        tuning = sorted({sample["writer"] for sample in samples})[:TUNING_WRITERS]
        for name in ["tuning"] if options.tuning else ["tuning", "held-back"]:
            some = [s for s in samples if (s["writer"] in tuning) == (name == "tuning")]
            singles = [(str(sample["label"]), sample["strokes"]) for sample in some]
            for kind, pages in [("", singles), (" in lines", composed_lines(some, 300))] * bool(
                some
            ):
                results = [(label, reader.read(page_of_strokes(page))) for label, page in pages]
                report(f"{path.name}, {name} writers{kind}", results)

    for labels in sorted(options.folder.glob("*/labels.csv")):
        rows = list(csv.DictReader(labels.read_text().splitlines()))
        readings = [read_picture_file(reader, labels.with_name(r["file"])) for r in rows]
        report(labels.parent.name, [(r["label"], x) for r, x in zip(rows, readings, strict=True)])

    flagged = [is_flagged(reader.read(page_of_strokes(drawing))) for drawing in scribbles(400)]
    print(f"generated scribbles: flagged {sum(flagged)} of {len(flagged)}")


if __name__ == "__main__":
    main()
