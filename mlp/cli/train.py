"""Train a network in the terminal."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from mlp.cli.flags import add_settings, check_writable, chosen_settings, tell
from mlp.runs.model_file import save
from mlp.training.diagnosis import diagnose_model
from mlp.training.fit import fit
from mlp.training.history import History
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.progress import Progress, explain_ending


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help="save the model here")
    add_settings(parser)


def run(options: argparse.Namespace) -> int:
    check_writable(options.out)
    plan = Plan.start(chosen_settings(options))
    with tqdm(total=plan.total_steps, desc=plan.hardware.describe(), unit="step") as bar:

        def report(progress: Progress, history: History) -> None:
            if history.epochs:
                accuracy = history.epochs[-1].validation.accuracy
                bar.set_postfix_str(f"validation {accuracy:.2%}", refresh=False)
            bar.update(progress.step - bar.n)

        model = fit(plan, report)
    for finding in diagnose_model(model):
        tell(f"{finding.name}: {finding.evidence}")
    if options.out:
        save(model, options.out)
    print(_as_json(model) if options.json else _as_text(model, options.out))
    return 0


def _guessing_accuracy(model: Model) -> float:
    dataset = model.settings.dataset()
    return dataset.guessing_accuracy(dataset.test or dataset.validation)


def _as_json(model: Model) -> str:
    return json.dumps(
        {
            "test_accuracy": model.test_accuracy,
            "validation_accuracy": model.validation_accuracy,
            "guessing_accuracy": _guessing_accuracy(model),
            "train_seconds": model.progress.seconds,
            "examples": model.settings.dataset().examples,
            "features": model.network.widths[0],
            "classes": model.classes,
            "steps": model.progress.step,
            "ending": model.progress.ending,
            "settings": asdict(model.settings),
            "hardware": asdict(model.plan.hardware),
        }
    )


def _as_text(model: Model, saved_to: Path | None) -> str:
    lines = [
        explain_ending(model.plan, model.progress),
        f"Training time        {model.progress.seconds:.1f} s",
        f"Validation accuracy  {model.validation_accuracy:.2%}",
    ]
    if model.test_accuracy is not None:
        lines.append(f"Test accuracy        {model.test_accuracy:.2%}")
    lines[-1] += f"  (always guessing the commonest class: {_guessing_accuracy(model):.2%})"
    return "\n".join([*lines, f"Saved to {saved_to}"] if saved_to else lines)
