"""Every form that a model can be taken home in, for the Runs page and `mlp-lab export`."""

from collections.abc import Callable
from typing import NamedTuple

from mlp.export import history, pytorch, report
from mlp.runs.model_file import to_bytes
from mlp.training.model import Model


class Subject(NamedTuple):
    model: Model
    name: str
    data_name: str
    with_test: bool = True


class Export(NamedTuple):
    label: str
    ending: str  # of the file's name
    help: str
    make: Callable[[Subject], bytes]


EXPORTS = {
    "model": Export(
        "Model file",
        ".safetensors",
        "To upload here again, or for mlp-lab predict.",
        lambda subject: to_bytes(subject.model),
    ),
    "report": Export(
        "Lab report",
        ".html",
        "Settings, curves, weights and mistakes, in one file that opens offline.",
        lambda subject: report.report(subject.model, subject.name, subject.data_name),
    ),
    "project": Export(
        "PyTorch project",
        ".zip",
        "A script that trains this network without MLP Lab, with its data and weights.",
        lambda subject: pytorch.project(subject.model, subject.with_test),
    ),
    "script": Export(
        "PyTorch script alone",
        ".py",
        "To read. It needs the project's data to run.",
        lambda subject: pytorch.script(subject.model).encode(),
    ),
    "weights": Export(
        "PyTorch weights alone",
        "-weights.safetensors",
        "They load into the script's nn.Sequential.",
        lambda subject: pytorch.weights(subject.model),
    ),
    "history": Export(
        "Curves as CSV",
        ".csv",
        "Loss and accuracy all along the run, for a spreadsheet.",
        lambda subject: history.history_csv(subject.model),
    ),
}
