"""Accuracy and time over seeds: python -m benchmarks.accuracy quick default,activation=tanh

With no arguments it runs the presets, and the first changes that people make to `default`.
"""

import argparse
from statistics import mean

import mlp
from mlp.network.activations import ACTIVATIONS

USUAL = [
    "default",
    "quick",
    "tiny",
    "classic,epochs=5",
    *(f"default,activation={name}" for name in ACTIVATIONS if name != "relu"),
    *(f"default,hidden={width}" for width in (32, 256, 2048)),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", default=USUAL, metavar="PRESET[,NAME=VALUE...]")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--tuning", action="store_true", help="keep the test accuracy hidden")
    options = parser.parse_args()

    for run in options.runs:
        preset, *pairs = run.split(",")
        changes = {"device": options.device} | dict(pair.split("=") for pair in pairs)
        models = [mlp.train(preset, seed=seed, **changes) for seed in range(options.seeds)]
        line = f"{run}: {mean(model.progress.seconds for model in models):.1f} s"
        for split in ["validation"] if options.tuning else ["validation", "test"]:
            scores = [100 * getattr(model, f"{split}_accuracy") for model in models]
            line += f"; {split} {mean(scores):.2f}% ({', '.join(f'{s:.2f}' for s in scores)})"
        if preset == "classic":
            errors = (100 - 100 * e.validation.accuracy for e in models[0].history.epochs[:5])
            line += "; seed 0's first errors " + ", ".join(f"{error:.2f}" for error in errors)
        print(line, flush=True)


if __name__ == "__main__":
    main()
