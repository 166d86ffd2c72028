"""Values from a browser's request, which may be stale or anything at all."""

from mlp.figures.lit_network import Neuron
from mlp.training.model import Model


def whole_number(value: object, below: int) -> int | None:
    """`value`, if it is one of 0, 1 ... below - 1."""
    return value if type(value) is int and 0 <= value < below else None


def tapped_neuron(model: Model, tapped: object) -> Neuron | None:
    widths = model.network.widths[1:]
    match tapped:
        case [int(layer), int(number)] if 0 <= layer < len(widths) and 0 <= number < widths[layer]:
            return Neuron(layer, number)
    return None


def number_within(value: object, low: float, high: float) -> float:
    """`value`, or 0 if it is no number in that range."""
    return float(value) if isinstance(value, int | float) and low <= value <= high else 0.0
