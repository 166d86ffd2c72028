"""Seconds an epoch, ours and each peer's in turn: python -m benchmarks.epochs [--cores 1]

All shuffle, train in float32 on the same cores, and score the validation set after each epoch.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from statistics import geometric_mean, median

import torch

from benchmarks.harness import add_cores, ours, use_cores
from benchmarks.peers import Result, jax_scan, pytorch, scikit_learn
from mlp.data.columns import Column
from mlp.data.dataset import Dataset, Kind, Split
from mlp.data.library import add_data
from mlp.training.settings import Settings

PLAIN = Settings(
    schedule="constant", augmentation=0, styles=0, label_smoothing=0, init_scale=1, centre=False
)
SGD = replace(PLAIN, optimiser="sgd", lr=0.05)
ADAM = replace(PLAIN, optimiser="adam", lr=0.001)
TRAINERS: dict[str, Callable[[Settings], Result]] = {
    "ours": ours,
    "PyTorch": pytorch.plain,
    "scikit-learn": scikit_learn.classifier,
    "JAX": jax_scan.scan,
}


def generated_table() -> str:
    """70,000 rows of 50 numbers, in 5 classes that a random linear rule gives them."""
    random = torch.Generator().manual_seed(0)
    inputs = torch.randn(70_000, 50, generator=random)
    rows = Split(inputs, (inputs @ torch.randn(50, 5, generator=random)).argmax(dim=1))
    parts = rows[:50_000], rows[50_000:60_000], rows[60_000:]
    columns = tuple(Column(str(number)) for number in range(50))
    return add_data("local", "table", Dataset(*parts, tuple("abcde"), Kind.TABLE, columns))


def shapes() -> dict[str, Settings]:
    table = replace(ADAM, data=generated_table(), input_divisor=1)
    return {
        "500 tanh, batch 20, SGD": replace(SGD, hidden=(500,), activation="tanh", batch_size=20),
        "128 ReLU, batch 32, SGD": replace(SGD, hidden=(128,), batch_size=32),
        "128 ReLU, batch 128, Adam": replace(ADAM, hidden=(128,), batch_size=128),
        "1024 ReLU, batch 256, Adam": replace(ADAM, hidden=(1024,), batch_size=256),
        "6 × 64 ReLU, batch 64, Adam": replace(ADAM, hidden=(64,) * 6, batch_size=64),
        "Table, 128-64, batch 128, Adam": replace(table, hidden=(128, 64), batch_size=128),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_cores(parser)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peers", nargs="*", default=list(TRAINERS)[1:], choices=TRAINERS)
    options = parser.parse_args()
    use_cores(options.cores)
    names = ["ours", *options.peers]

    print(f"{f'{options.device}, cores: {options.cores}':32}", *(f"{name:>19}" for name in names))
    ratios: dict[str, list[float]] = {name: [] for name in names}
    for shape, work in shapes().items():
        work = replace(work, device=options.device, epochs=options.epochs, threads=options.cores)
        for name in names:
            TRAINERS[name](replace(work, epochs=1))  # which warms it up
        trials = [{name: TRAINERS[name](work) for name in names} for _ in range(options.repeats)]
        assert all(r.test_accuracy > 0.9 for t in trials for r in t.values()), "all must learn"
        seconds = {n: median(trial[n].seconds for trial in trials) / options.epochs for n in names}
        for name in names:
            ratios[name].append(seconds[name] / seconds["ours"])
        cells = (f"{seconds[name]:9.4f} s {ratios[name][-1]:5.2f} ×" for name in names)
        print(f"{shape:32}", *cells, flush=True)
    print(f"{'Geometric mean':32}", *(f"{geometric_mean(ratios[n]):17.2f} ×" for n in names))


if __name__ == "__main__":
    main()
