"""Turn a model file into a PyTorch project, its curves, or a lab report."""

import argparse
from pathlib import Path

from mlp.cli.flags import check_writable
from mlp.errors import LabError
from mlp.runs.model_file import load
from mlp.storage import LOCAL_OWNER, write_whole
from mlp.training.settings import data_name


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument(
        "--to",
        type=Path,
        required=True,
        metavar="FILE",
        help=".zip for a PyTorch project, .py for its script, .safetensors for its weights, "
        ".csv for the curves, or .html for a report",
    )


def run(options: argparse.Namespace) -> int:
    from mlp.export.formats import EXPORTS, Subject  # only this command needs its templates

    by_suffix = {Path("x" + e.ending).suffix: e for kind, e in EXPORTS.items() if kind != "model"}
    if (export := by_suffix.get(options.to.suffix.lower())) is None:
        raise LabError(f"The name after --to must end in one of {', '.join(by_suffix)}.")
    check_writable(options.to)
    model = load(options.model)
    if options.to.exists() and options.to.samefile(options.model):
        raise LabError("That would overwrite the model. Give another name after --to.")
    subject = Subject(model, options.model.stem, data_name(model.settings.data, LOCAL_OWNER))
    write_whole(options.to, export.make(subject))
    print(f"Saved to {options.to}")
    return 0
