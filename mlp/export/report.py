"""The lab report: one HTML file that needs nothing else. It never looks at the test examples."""

from typing import NamedTuple

from plotly.offline import get_plotlyjs

from mlp.data.columns import input_names
from mlp.data.dataset import Dataset
from mlp.errors import LabError
from mlp.export.confusion import Confusion
from mlp.export.templating import render
from mlp.figures import colours
from mlp.figures.charts import Figure
from mlp.figures.curves import accuracy_figure, loss_figure
from mlp.figures.layers import LARGEST_HEAT_MAP, heat_map
from mlp.figures.pictures import MOST_TILES, weight_tiles
from mlp.training.diagnosis import Finding, diagnose, diagnose_model
from mlp.training.interventions import interventions
from mlp.training.model import Model
from mlp.training.progress import explain_ending
from mlp.training.settings import SETTINGS, Settings, applies_to
from mlp.training.snapshots import LayerStatistics

MOST_NAMED_ROWS = 16  # of a heat map
UNREMARKABLE_LAYER = LayerStatistics(1, 1, 1, stuck_share=0, are_identical=False)


class LayerPicture(NamedTuple):
    address: str
    inputs: int
    neurons: int
    is_tiles: bool
    row_names: list[str]


def report(model: Model, name: str, data_name: str) -> bytes:
    dataset = _stored_dataset(model.settings)
    has_numbers = bool(model.network.parameters.isfinite().all())
    confusion = Confusion.of(model, dataset.validation) if dataset and has_numbers else None
    curves = model.plan, model.history
    page = render(
        "report.html",
        name=name,
        data_name=data_name,
        model=model,
        ending=explain_ending(model.plan, model.progress) if model.progress.ending else None,
        interventions=interventions(model.plan),
        accuracy=confusion.accuracy if confusion else model.validation_accuracy,
        guessing=dataset.guessing_accuracy(dataset.validation) if dataset else None,
        findings=[(finding, _remedy(finding)) for finding in _findings(model, dataset)],
        settings=_listed_settings(model.settings, data_name),
        figures={
            "loss": _with_legend(loss_figure(curves, None)),
            "accuracy": _with_legend(accuracy_figure(curves, None)),
        },
        has_numbers=has_numbers,
        layers=_layer_pictures(model, dataset),
        most_tiles=MOST_TILES,
        largest_heat_map=LARGEST_HEAT_MAP,
        confusion=confusion,
        colours=colours,
        plotly=get_plotlyjs(),
    )
    return page.encode(errors="replace")  # a name taken from a file's can hold half a character


def _stored_dataset(settings: Settings) -> Dataset | None:
    try:
        return settings.dataset()
    except LabError:
        return None


def _findings(model: Model, dataset: Dataset | None) -> list[Finding]:
    if dataset:
        return diagnose_model(model)
    # Without examples the layers cannot be measured, but the curves still tell their story.
    layers = [UNREMARKABLE_LAYER] * len(model.network.weights)
    return diagnose(model.plan, model.progress, model.history, layers)


def _remedy(finding: Finding) -> dict[str, str]:
    return {SETTINGS[name].label: _worded(name, value) for name, value in finding.remedy.items()}


def _listed_settings(settings: Settings, data_name: str) -> dict[str, str]:
    plainer = {
        "hidden": ", ".join(map(str, settings.hidden)),  # or 256,128 would read as one number
        "target_accuracy": f"{100 * settings.target_accuracy:g}%"
        if settings.target_accuracy
        else "off",
        "patience": f"{settings.patience:,} steps" if settings.patience else "off",
        "threads": str(settings.threads or "Automatic"),
        "data": data_name,
        "points": f"{len(settings.points):,}",
        "train_size": f"{settings.real_examples:,}",
    }
    return {
        setting.label: plainer.get(name) or _worded(name, getattr(settings, name))
        for name, setting in SETTINGS.items()
        if applies_to(settings, name)
    }


def _worded(name: str, value: object) -> str:
    setting = SETTINGS[name]
    return setting.shown(setting.kind.write(setting.read(name, value)))


def _with_legend(figure: Figure) -> Figure:
    """In the app, one key on the page serves both charts."""
    traces = [trace | {"showlegend": bool(trace["name"])} for trace in figure["data"] if trace["x"]]
    return {"data": traces, "layout": figure["layout"] | {"showlegend": True}}


def _layer_pictures(model: Model, dataset: Dataset | None) -> list[LayerPicture]:
    names = input_names(dataset.columns if dataset else model.columns)
    pictures = []
    for layer, W in enumerate(model.network.weights):
        is_tiles = layer == 0 and model.settings.has_pictures
        row_names = names if layer == 0 and len(names) <= MOST_NAMED_ROWS else []
        address = weight_tiles(W) if is_tiles else heat_map(W)
        pictures.append(LayerPicture(address, W.shape[0], W.shape[1], is_tiles, row_names))
    return pictures
