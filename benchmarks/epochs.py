"""Seconds an epoch, ours and plain PyTorch's in turn: python -m benchmarks.epochs [--device cuda]

Both shuffle, train in float32 on one thread, and score the validation set after each epoch.
"""

import argparse
from dataclasses import replace
from statistics import geometric_mean, median

import torch

from benchmarks import plain_pytorch
from mlp.training.fit import fit
from mlp.training.plan import Plan
from mlp.training.settings import Settings

PLAIN = Settings(schedule="constant", augmentation=0, label_smoothing=0, init_scale=1, threads=1)
SGD = replace(PLAIN, optimiser="sgd", lr=0.05)
ADAM = replace(PLAIN, optimiser="adam", lr=0.001)
WORK = {
    "500 tanh, batch 20, SGD": replace(SGD, hidden=(500,), activation="tanh", batch_size=20),
    "128 ReLU, batch 32, SGD": replace(SGD, hidden=(128,), batch_size=32),
    "128 ReLU, batch 128, Adam": replace(ADAM, hidden=(128,), batch_size=128),
    "1024 ReLU, batch 256, Adam": replace(ADAM, hidden=(1024,), batch_size=256),
    "6 × 64 ReLU, batch 64, Adam": replace(ADAM, hidden=(64,) * 6, batch_size=64),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    torch.set_num_threads(1)

    ratios = []
    for name, work in WORK.items():
        plan = Plan.start(replace(work, device=options.device, epochs=options.epochs))
        trials = [
            (fit(plan).progress.seconds, plain_pytorch.seconds_to_train(plan.settings))
            for _ in range(1 + options.repeats)
        ][1:]  # the first warms both up
        ours, theirs = (median(times) / options.epochs for times in zip(*trials, strict=True))
        ratios.append(theirs / ours)
        print(f"{name:30} ours {ours:.4f} s   PyTorch {theirs:.4f} s   {theirs / ours:.1f} ×")
    print(f"Geometric mean {geometric_mean(ratios):.2f} × on {plan.hardware.describe()}")


if __name__ == "__main__":
    main()
