"""From untrained to 98% and to 99% test accuracy: python -m benchmarks.race [--cores 1]"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import mean, median

from benchmarks.harness import add_cores, ours, use_cores
from benchmarks.peers import Result, jax_scan, pytorch
from mlp.training.presets import preset_settings
from mlp.training.settings import Settings

TO_98: dict[str, Callable[[Settings], Result]] = {
    "ours, quick": ours,
    "the textbook loop": partial(pytorch.textbook, target=0.98),
    "plain PyTorch, our recipe": pytorch.plain,
    "JAX, our recipe, compiling": partial(jax_scan.scan, counts_compiling=True),
}


def scores(results: list[Result]) -> str:
    each = ", ".join(f"{100 * result.test_accuracy:.2f}" for result in results)
    return f"test {mean(result.test_accuracy for result in results):.2%} ({each})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_cores(parser)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    use_cores(options.cores)

    def seeded(preset: str) -> list[Settings]:
        settings = replace(preset_settings(preset), device="cpu", threads=options.cores)
        return [replace(settings, seed=seed) for seed in range(options.seeds)]

    ours(seeded("quick")[0])  # which warms it up
    sprints = list(map(ours, seeded("sprint")))
    print(f"To 99%, sprint: {mean(each.seconds for each in sprints):.2f} s, {scores(sprints)}")
    print(f"To 98%, cores: {options.cores}")
    trials = [{name: train(each) for name, train in TO_98.items()} for each in seeded("quick")]
    seconds = {name: median(trial[name].seconds for trial in trials) for name in TO_98}
    for name in TO_98:
        ratio = seconds[name] / seconds["ours, quick"]
        print(
            f"{name:28}{seconds[name]:6.2f} s {ratio:5.1f} ×  {scores([t[name] for t in trials])}"
        )


if __name__ == "__main__":
    main()
