"""Seconds and memory to load two large tables: python -m benchmarks.tables

Each is read, previewed and turned into a data set in a fresh process. The memory is the whole
process's at its peak, PyTorch included. The seconds leave out importing, which is shown apart.
"""

import argparse
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np


def write_measurements(path: Path) -> None:
    """100,000 rows of 50 columns: an identifier, 40 numbers with gaps, 8 categories, a label."""
    import pandas as pd

    random, rows = np.random.default_rng(0), 100_000
    numbers = random.normal(size=(rows, 40))
    label = (
        np.tanh(numbers @ random.normal(size=(40, 16)) / 3) @ random.normal(size=(16, 5))
    ).argmax(1)
    numbers[random.random(numbers.shape) < 0.01] = np.nan
    table = pd.DataFrame(numbers.round(5)).add_prefix("number ")
    table.insert(0, "id", range(rows))
    for index in range(8):
        table[f"colour {index}"] = random.choice(["red", "green", "blue", "black", "white"], rows)
    table.assign(label=label).to_csv(path, index=False, na_rep="NA")


def write_digits(path: Path) -> None:
    """As Kaggle lays them out."""
    from mlp.data.mnist import PIXELS, mnist

    digits = mnist().train[:42_000]
    header = ",".join(["label", *(f"pixel{index}" for index in range(PIXELS))])
    rows = np.column_stack([digits.labels.byte().numpy(), digits.inputs.numpy()])
    np.savetxt(path, rows, "%d", ",", header=header, comments="")


def load(path: Path) -> None:
    start = time.perf_counter()
    from mlp.data.tables.encoding import table_dataset
    from mlp.data.tables.files import read_table
    from mlp.data.tables.understanding import understand

    imported, processor = time.perf_counter(), time.process_time()
    table = read_table(path.read_bytes(), path.name)
    understand(table, "label")
    dataset = table_dataset(table, "label")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"{path.name}: {path.stat().st_size / 1e6:.0f} MB, {dataset.examples:,} rows of "
        f"{len(table.names)} columns, {time.perf_counter() - imported:.1f} s "
        f"({time.process_time() - processor:.1f} s of CPU) after {imported - start:.1f} s of "
        f"imports, {peak / (1e6 if sys.platform == 'darwin' else 1e6 / 1024):,.0f} MB at peak"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--load", type=Path, help="time this file, whose label column is `label`")
    parser.add_argument("--write", type=Path, help="only write the two tables, to this folder")
    options = parser.parse_args()
    if options.load:
        load(options.load)
    elif options.write:
        write_measurements(options.write / "measurements.csv")
        write_digits(options.write / "digits.csv")
    else:
        # Written by another process too, since a child's peak starts from its parent's memory.
        command = [sys.executable, "-m", "benchmarks.tables"]
        with TemporaryDirectory() as folder:
            subprocess.run([*command, "--write", folder], check=True)
            for path in sorted(Path(folder).iterdir()):
                subprocess.run([*command, "--load", str(path)], check=True)


if __name__ == "__main__":
    main()
