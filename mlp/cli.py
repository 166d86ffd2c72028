"""The `mlp-lab` command."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import torch
from tqdm import tqdm

from mlp.errors import LabError
from mlp.lessons.library import FOLDER_VARIABLE, load_lessons
from mlp.reading.files import read_file
from mlp.reading.reader import Reader
from mlp.runs.model_file import load, save
from mlp.runs.ready_made import ready_made
from mlp.training.diagnosis import diagnose_model
from mlp.training.fit import fit
from mlp.training.history import History
from mlp.training.kinds import Switch
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.presets import PRESET, adjust, preset_settings, rate_notice
from mlp.training.progress import Progress, explain_ending
from mlp.training.settings import SETTINGS, Settings


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or arguments[0].startswith(("--port", "--no-browser", "--lessons")):
        arguments.insert(0, "serve")
    options = _parser().parse_args(arguments)
    try:
        return int(options.command(options))
    except LabError as error:
        print(f"mlp-lab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `mlp-lab predict ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mlp-lab", description="Train a multilayer perceptron, and watch it learn."
    )
    parser.add_argument("--version", action="version", version=version("mlp-lab"))
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", help="start the app (the default)")
    serve.set_defaults(command=_serve)
    serve.add_argument("--port", metavar="N", help="default: the first free one from 8501")
    serve.add_argument("--no-browser", action="store_true", help="don't open a browser")
    serve.add_argument("--lessons", type=Path, metavar="DIR", help="add a folder of lesson files")

    train = commands.add_parser("train", help="train a network in the terminal")
    train.set_defaults(command=_train)
    train.add_argument("--preset", default="default", metavar="NAME", help=PRESET.kind.allowed)
    train.add_argument("--out", type=Path, metavar="FILE", help="save the model here")
    train.add_argument("--json", action="store_true", help="print the result as one JSON object")
    group = train.add_argument_group("settings", "Each replaces the preset's value.")
    for name, setting in SETTINGS.items():
        is_switch = isinstance(setting.kind, Switch)
        group.add_argument(
            "--" + name.replace("_", "-"),
            nargs="?" if is_switch else None,
            const="on" if is_switch else None,
            default=argparse.SUPPRESS,
            metavar="on|off" if is_switch else "X",
            help=f"{setting.help} [{setting.kind.allowed}; default: {Settings().text(name)}]",
        )

    predict = commands.add_parser("predict", help="read the digits in pictures or drawings")
    predict.set_defaults(command=_predict)
    predict.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a picture, or a .jsonl of drawings"
    )
    predict.add_argument("--model", metavar="FILE", help="default: the ready-made network")
    predict.add_argument("--json", action="store_true", help="print one JSON object a line")
    return parser


def _serve(options: argparse.Namespace) -> int:
    from mlp.ui.launch import launch  # Streamlit is slow to import, and only this needs it

    if options.lessons:
        if not options.lessons.is_dir():
            raise LabError(f"There is no folder {options.lessons} to take lessons from.")
        os.environ[FOLDER_VARIABLE] = str(options.lessons.resolve())
        for fault in load_lessons()[1]:
            print(f"A lesson was left out. {fault}", file=sys.stderr)
    launch(options.port, open_browser=not options.no_browser)
    return 0


def _train(options: argparse.Namespace) -> int:
    changes = {name: value for name, value in vars(options).items() if name in SETTINGS}
    base = preset_settings(options.preset)
    plan = Plan.start(adjust(base, changes))
    if options.out:
        _check_writable(options.out)
    if notice := rate_notice(base, plan.settings, changes):
        print(notice, file=sys.stderr)

    with tqdm(total=plan.total_steps, desc=plan.hardware.describe(), unit="step") as bar:

        def report(progress: Progress, history: History) -> None:
            if history.epochs:
                accuracy = history.epochs[-1].validation.accuracy
                bar.set_postfix_str(f"validation {accuracy:.2%}", refresh=False)
            bar.update(progress.step - bar.n)

        model = fit(plan, report)
    for finding in diagnose_model(model):
        print(f"{finding.name}: {finding.evidence}", file=sys.stderr)
    if options.out:
        save(model, options.out)
    print(_as_json(model) if options.json else _as_text(model, options.out))
    return 0


def _predict(options: argparse.Namespace) -> int:
    reader = Reader(load(options.model) if options.model else ready_made())
    torch.set_num_threads(1)  # one digit at a time is too little to share
    failed = False
    for path in options.files:
        for line, result in read_file(reader, path):
            failed |= isinstance(result, LabError)
            place = f"{path}:{line}" if line else str(path)
            if options.json:
                found = {"error": str(result)} if isinstance(result, LabError) else result.as_dict()
                print(json.dumps({"file": str(path)} | ({"line": line} if line else {}) | found))
            elif isinstance(result, LabError):
                print(f"{place}: {result}", file=sys.stderr)
            else:
                doubtful = ", ".join(d.text for d in result.digits if d.doubtful)
                note = f"  (doubtful: {doubtful})" if doubtful else ""
                print(f"{place}: {result.text or 'no digit'}{note}")
    return int(failed)


def _check_writable(path: Path) -> None:
    """Before training, so that no result is lost to a mistyped path."""
    if path.is_dir():
        raise LabError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise LabError(f"Cannot write {path}: there is no folder {path.parent}.")
    if not os.access(path.parent, os.W_OK):
        raise LabError(f"Cannot write {path}: its folder is read-only.")


def _as_json(model: Model) -> str:
    return json.dumps(
        {
            "test_accuracy": model.test_accuracy,
            "validation_accuracy": model.validation_accuracy,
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
    return "\n".join([*lines, f"Saved to {saved_to}"] if saved_to else lines)
