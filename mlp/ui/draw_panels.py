"""The parts of the Draw page's answer, as plain data for the browser to show."""

import math
from dataclasses import fields, replace
from typing import Any

import numpy as np

from mlp.data.mnist import SIDE
from mlp.figures.lit_network import Neuron, lit_network, neuron_panel
from mlp.figures.pictures import ink_picture, signed_picture
from mlp.reading.explanation import evidence, nearest_training_digits
from mlp.reading.page import Page, Stages
from mlp.reading.reader import Digit, Reader, prepare
from mlp.training.model import Model
from mlp.ui import wording
from mlp.ui.live_requests import tapped_neuron

NEAREST = 8
BLANK = np.zeros((SIDE, SIDE), np.uint8)


def percent(share: float) -> str:
    """Rounded down, and never 100%: no reading is certain."""
    return f"{min(99, math.floor(100 * share))}%"


def boxed(digit: Digit, page: Page, is_chosen: bool) -> dict[str, Any]:
    """The box is in shares of the page's longer side, with the page centred in a square."""
    box, side, pad = digit.mark.box, page.box.size, digit.mark.pen
    left = box.left - pad + (side - page.box.width) / 2
    top = box.top - pad + (side - page.box.height) / 2
    return {
        "box": [round(n / side, 4) for n in (left, top, box.width + 2 * pad, box.height + 2 * pad)],
        "text": digit.text,
        "confidence": percent(digit.confidence),
        "doubtful": digit.doubtful,
        "chosen": is_chosen,
        "line": digit.line,
    }


def verdict(digit: Digit) -> dict[str, Any]:
    sure = f"{percent(digit.confidence)} sure"
    return {
        "picture": ink_picture(digit.pixels),
        "probabilities": [round(p, 4) for p in digit.probabilities],
        "digit": digit.text,
        "doubtful": digit.doubtful,
        "certainty": f"Doubtful: only {sure} of the {digit.text}" if digit.doubtful else sure,
    }


def inside(reader: Reader, digit: Digit | None, tapped: Any) -> dict[str, Any]:
    model, pixels = reader.model, digit.pixels if digit else BLANK
    trace, probabilities = model.trace(pixels), reader.probabilities([pixels])[0]
    if digit is None:  # an empty canvas gives no prediction, so nothing is lit
        dark = replace(
            trace,
            activations=[0 * A for A in trace.activations],
            inputs=[0 * X for X in trace.inputs],
        )
        return {"diagram": lit_network(model, pixels, dark, 0 * probabilities, None)}
    neuron = tapped_neuron(model, tapped) or Neuron(0, int(trace.sums[0].argmax()))
    return {
        "diagram": lit_network(model, pixels, trace, probabilities, neuron),
        "neuron": neuron_panel(model, trace, probabilities, neuron)
        | {"name": wording.neuron_name(model, *neuron)},
    }


def why(model: Model, digit: Digit | None, page: Page, stages: Stages) -> dict[str, Any]:
    panel: dict[str, Any] = {"stages": _stage_pictures(digit, page, stages)}
    if digit is None:
        return panel
    answer, rival = np.argsort(digit.probabilities)[::-1][:2].tolist()
    nearest = nearest_training_digits(model.settings, digit.pixels, NEAREST)
    return panel | {
        "answer": model.classes[answer],
        "rival": model.classes[rival],
        "evidence": signed_picture(evidence(model, digit.pixels, answer, rival)),
        "nearest": [
            {"picture": ink_picture(pixels.view(SIDE, SIDE).numpy()), "label": model.classes[label]}
            for pixels, label in zip(nearest.inputs, nearest.labels, strict=True)
        ],
    }


def _stage_pictures(digit: Digit | None, page: Page, stages: Stages) -> list[dict[str, Any]]:
    """Each stage that applies to this page, with the handwriting as that stage leaves it."""
    pictures = dict(page.steps)
    so_far = replace(stages, fit=False, pen=False, centre=False)
    for name in ("fit", "pen", "centre"):
        so_far = replace(so_far, **{name: getattr(stages, name)})
        pictures[name] = prepare(digit.mark, page, so_far) if digit else BLANK
    labels = {stage.name: stage.metadata["label"] for stage in fields(Stages)}
    return [
        {"name": name, "label": labels[name], "picture": ink_picture(picture)}
        for name, picture in pictures.items()
    ]
