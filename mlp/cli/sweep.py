"""Train once for each value of one or two settings, and rank the results."""

import argparse
import json
import time
from contextlib import closing
from pathlib import Path

from mlp.cli.flags import (
    add_cluster,
    add_settings,
    check_writable,
    chosen_cluster,
    chosen_settings,
    share_bar,
    show_share,
    tell,
)
from mlp.errors import LabError
from mlp.runs.lab import Lab
from mlp.runs.luck import verdict
from mlp.runs.model_file import save
from mlp.runs.sweeps import SEEDS, Cell, Sweep, grid_trials, read_values, start_sweep
from mlp.storage import LOCAL_OWNER


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--vary",
        action="append",
        nargs="+",
        required=True,
        metavar=("SETTING", "VALUE"),
        help="such as --vary lr 0.03 0.1 0.3, or --vary hidden 64 256,128; once or twice",
    )
    parser.add_argument("--seeds", default="1", metavar="N", help="3 or more can tell luck apart")
    parser.add_argument("--out", type=Path, metavar="FILE", help="save the best model here")
    add_cluster(parser)
    add_settings(parser)


def run(options: argparse.Namespace) -> int:
    check_writable(options.out)
    axes = dict(map(_axis, options.vary))
    if len(axes) < len(options.vary):
        raise LabError("Give all of a setting's values after one --vary.")
    trials = grid_trials(chosen_settings(options), axes, SEEDS.read("seeds", options.seeds))
    with closing(Lab(saves=False, cluster=chosen_cluster(options))) as lab:
        sweep = start_sweep(lab, LOCAL_OWNER, trials)
        was_cancelled = _wait_for(sweep)
        print(_as_json(sweep) if options.json else _as_text(sweep))
        for failure in {run.failure for run in sweep.runs if run.failure}:
            raise LabError(f"A run had to stop. {failure}")
        if (best := sweep.best_run()) is None and not was_cancelled:
            raise LabError("Every setting diverged. Try lower learning rates.")
        if options.out and best and (model := best.model()):
            save(model, options.out)
            tell(f"Saved the best to {options.out}")
    return 130 if was_cancelled else 0


def _axis(words: list[str]) -> tuple[str, list[str]]:
    name, _, values = " ".join(words).replace("=", " ", 1).partition(" ")
    name = name.lower().replace("-", "_")
    return name, read_values(name, values)


def _wait_for(sweep: Sweep) -> bool:
    """Whether Ctrl+C ended it. What has finished is still worth showing."""
    with share_bar(f"{len(sweep.runs)} runs") as bar:
        try:
            while sweep.is_active:
                show_share(bar, sweep.share_done)
                time.sleep(0.1)
        except KeyboardInterrupt:
            return True
        show_share(bar, 1)
    return False


def _as_json(sweep: Sweep) -> str:
    ranking = [
        {
            "settings": {name: getattr(cell.runs[0].plan.settings, name) for name in cell.place},
            "validation_accuracy": cell.accuracy,
            "seeds": {run.plan.settings.seed: run.accuracy for run in cell.runs},
            "diverged": cell.diverged,
        }
        for cell in sweep.ranking()
    ]
    return json.dumps({"ranking": ranking, "verdict": verdict(sweep) or None})


def _as_text(sweep: Sweep) -> str:
    def score(cell: Cell) -> str:
        if cell.accuracy is None:
            return "diverged" if cell.diverged else "unfinished"
        return f"{cell.accuracy:.2%}"

    lines = [f"{score(cell):>10}  {cell.name}" for cell in sweep.ranking()]
    return "\n".join(["Validation accuracy, best first", *lines, verdict(sweep)]).rstrip()
