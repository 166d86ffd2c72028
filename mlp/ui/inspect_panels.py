"""The tabs of the Inspect page, as plain data for the browser to show."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from torch import Tensor

from mlp.data.dataset import Split
from mlp.figures import colours
from mlp.figures.layers import (
    LARGEST_HEAT_MAP,
    example_picture,
    example_values,
    heat_map,
    representation_map,
    statistic_figure,
)
from mlp.figures.lit_network import Neuron
from mlp.figures.pictures import signed_picture, weight_tiles
from mlp.figures.table_weights import MOST_INPUTS, MOST_NEURONS, table_weights
from mlp.names import shortened
from mlp.network.propagation import Trace
from mlp.training import probing
from mlp.training.model import Model
from mlp.ui import wording
from mlp.ui.draw_panels import percent
from mlp.ui.live_requests import number_within, tapped_neuron, whole_number
from mlp.ui.subjects import Subject

TILES = 64
EXAMPLES_SHOWN = 24
MAP_EXAMPLES = 600
MOST_SWITCHES = 64  # neurons listed for each layer

Request = dict[str, Any]
Panel = dict[str, Any]


@dataclass(frozen=True)
class Moment:
    subject: Subject
    step: int

    @cached_property
    def model(self) -> Model:
        return self.subject.model_at(self.step)

    @cached_property
    def examples(self) -> Split:
        return probing.affordable(self.model, self.model.settings.dataset().validation)

    @cached_property
    def trace(self) -> Trace:
        return probing.run_through(self.model, self.examples.inputs)

    def sample_note(self, examples: Split) -> str:
        whole = len(self.model.settings.dataset().validation)
        if len(examples) == whole:
            return f"On all {whole:,} validation examples."
        return f"On a sample of {len(examples):,} of the {whole:,} validation examples."

    def shown(self, rows: Tensor, caption: Callable[[int], str]) -> list[dict[str, str]]:
        inputs, labels = self.examples.inputs, self.examples.labels
        return [
            self.card(inputs[i], int(labels[i]), caption(i)) for i in rows[:EXAMPLES_SHOWN].tolist()
        ]

    def card(self, inputs: Tensor, label: int, caption: str) -> dict[str, str]:
        return {
            "picture": example_picture(self.model.settings, inputs, label),
            "values": example_values(self.model.columns, inputs),
            "label": caption,
        }


def weights(moment: Moment, request: Request) -> Panel:
    model, layers = moment.model, []
    for layer, W in enumerate(model.network.weights):
        n_in, n_out = W.shape
        if layer == 0 and model.settings.has_pictures:
            picture = weight_tiles(W, TILES)
            note = f"A tile for each of {min(n_out, TILES)} of {n_out:,} neurons"
        elif layer == 0 and model.columns:
            picture = table_weights(W, model.columns)
            note = f"{n_in:,} inputs down, {n_out:,} neurons across"
            note += "; the first are shown" * (n_in > MOST_INPUTS or n_out > MOST_NEURONS)
        else:
            picture, note = heat_map(W), f"{n_in:,} inputs down, {n_out:,} neurons across"
            note += f"; the first {LARGEST_HEAT_MAP} shown" * (max(W.shape) > LARGEST_HEAT_MAP)
        layers.append({"name": wording.layer_name(model, layer), "note": note, "picture": picture})
    return {"layers": layers}


def signals(moment: Moment, request: Request) -> Panel:
    titles = {
        "weights": "Spread of weights",
        "activations": "Spread of activations",
        "gradients": "Spread of gradients",
        "stuck_share": "Dead or saturated",
    }
    statistics, model = moment.subject.statistics, moment.subject.latest
    return {
        "charts": {
            name: statistic_figure(statistics, name, title, moment.step)
            for name, title in titles.items()
        },
        "key": [
            {"name": wording.layer_name(model, layer), "colour": colours.series(layer)}
            for layer in range(len(model.network.weights))
        ],
    }


def mistakes(moment: Moment, request: Request) -> Panel:
    classes, labels = moment.model.classes, moment.examples.labels
    sureness = moment.trace.scores.softmax(dim=1).nan_to_num().amax(dim=1)
    answers = moment.trace.scores.argmax(dim=1)
    counts = probing.confusion(moment.trace, labels)
    cell = whole_number(request.get("cell"), counts.numel())
    if cell is None:
        chosen, title = answers != labels, "The most confident mistakes"
    else:
        true, answer = divmod(cell, len(classes))
        chosen = (labels == true) & (answers == answer)
        title = f"Really {classes[true]}, read as {classes[answer]}"
    rows = chosen.nonzero()[:, 0]

    def caption(row: int) -> str:
        return f"{classes[labels[row]]} → {classes[answers[row]]}\n{percent(float(sureness[row]))}"

    return {
        "classes": [shortened(name, 14) for name in classes],
        "counts": counts.tolist(),
        "title": f"{title} ({len(rows):,} in all)",
        "examples": moment.shown(rows[sureness[rows].argsort(descending=True)], caption),
        "note": f"{probing.accuracy_of(moment.trace, labels):.2%} right. "
        + moment.sample_note(moment.examples),
    }


def neurons(moment: Moment, request: Request) -> Panel:
    model, trace = moment.model, moment.trace
    layer, number = tapped_neuron(model, request.get("neuron")) or Neuron(0, 0)
    outputs = [*trace.activations, trace.scores][layer][:, number].nan_to_num()
    strongest = trace.sums[layer][:, number].nan_to_num().argsort(descending=True)
    incoming = model.network.weights[layer][:, number]
    return {
        "layers": _layers(model, model.network.widths[1:]),
        "neuron": [layer, number],
        "title": wording.neuron_name(model, layer, number),
        "weights": table_weights(incoming[:, None], model.columns)
        if layer == 0 and model.columns
        else signed_picture(incoming, math.ceil(math.sqrt(len(incoming)))),
        "examples": moment.shown(strongest, lambda row: f"{outputs[row]:.3g}"),
        "note": moment.sample_note(moment.examples),
    }


def maps(moment: Moment, request: Request) -> Panel:
    model, subject = moment.model, moment.subject
    examples = probing.affordable(model, model.settings.dataset().validation, MAP_EXAMPLES)
    trace = probing.run_through(model, examples.inputs)
    views = _flat_views(subject)
    names = ["Inputs", *(wording.layer_name(model, layer) for layer in range(len(trace.sums)))]
    places = [held @ view for held, view in zip(_held(trace), views, strict=True)]
    if model.settings.has_points:
        places[0] = examples.inputs[:, :2]
    return {
        "maps": [
            {"name": name, "svg": representation_map(each, examples.labels, model.settings)}
            for name, each in zip(names, places, strict=True)
        ],
        "note": moment.sample_note(examples),
    }


def what_if(moment: Moment, request: Request) -> Panel:
    model, hidden = moment.model, moment.model.settings.hidden
    examples = probing.affordable(model, moment.examples, 2000)
    listed = request.get("off") if isinstance(request.get("off"), list) else []
    off = {
        n
        for n in (tapped_neuron(model, each) for each in listed or ())
        if n and n.layer < len(hidden)
    }
    share = number_within(request.get("share_off"), 0, 1)
    off |= {Neuron(i, n) for i, width in enumerate(hidden) for n in range(round(share * width))}
    inputs = probing.disturb(
        model.settings,
        examples.inputs,
        shift=number_within(request.get("shift"), -10, 10),
        turn=number_within(request.get("turn"), -180, 180),
        noise=number_within(request.get("noise"), 0, 1),
    )
    before, after = (
        probing.run_through(model, *how) for how in ((examples.inputs,), (inputs, off))
    )
    answers, labels = after.scores.argmax(dim=1), examples.labels
    return {
        "before": f"{probing.accuracy_of(before, labels):.1%}",
        "after": f"{probing.accuracy_of(after, labels):.1%}",
        "layers": _layers(model, hidden),
        "off": sorted(neuron for neuron in off if neuron.number < MOST_SWITCHES),
        "examples": [
            moment.card(
                inputs[row],
                int(labels[row]),
                model.classes[answers[row]] + " ✗" * bool(answers[row] != labels[row]),
            )
            for row in range(min(EXAMPLES_SHOWN, len(labels)))
        ],
        "note": moment.sample_note(examples),
    }


PANELS = {panel.__name__: panel for panel in (weights, signals, mistakes, neurons, maps, what_if)}


def _layers(model: Model, widths: tuple[int, ...]) -> list[dict[str, Any]]:
    return [
        {
            "name": wording.layer_name(model, layer),
            "width": width,
            "listed": min(width, MOST_SWITCHES),
            "names": model.classes if layer == len(model.settings.hidden) else None,
        }
        for layer, width in enumerate(widths)
    ]


def _held(trace: Trace) -> list[Tensor]:
    return [*trace.inputs, trace.scores]


@lru_cache(maxsize=1)
def _flat_views(subject: Subject) -> list[Tensor]:
    """Fitted on training examples with the latest weights, and shared by every moment."""
    model = subject.latest
    examples = probing.affordable(model, model.settings.dataset().train, MAP_EXAMPLES)
    trace = probing.run_through(model, examples.inputs)
    return [
        probing.fit_flat_view(held, examples.labels, len(model.classes)) for held in _held(trace)
    ]
