"""Reads a page of handwriting. The canvas, pictures, the command line and Python all come here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from torch import Tensor

from mlp.data.framing import PEN_WIDTH, Box, Mark, Pixels, frame
from mlp.data.mnist import mnist
from mlp.errors import LabError
from mlp.reading.layout import lines_of_digits
from mlp.reading.page import ALL_STAGES, Page, Stages
from mlp.training.calibration import fit_temperature
from mlp.training.model import Model

SURE = 0.9  # a confidence below this is doubtful


@dataclass(frozen=True, eq=False)
class Digit:
    text: str
    confidence: float
    box: Box  # in the drawing's or the upright picture's own units
    line: int
    probabilities: list[float] = field(repr=False)
    pixels: Pixels = field(repr=False)  # what the network saw
    mark: Mark = field(repr=False)

    @property
    def doubtful(self) -> bool:
        return self.confidence < SURE


@dataclass(frozen=True)
class Reading:
    digits: tuple[Digit, ...]

    @property
    def text(self) -> str:
        """Left to right, with a space between lines. Empty if there is no digit."""
        lines = sorted({digit.line for digit in self.digits})
        return " ".join("".join(d.text for d in self.digits if d.line == line) for line in lines)

    def as_dict(self) -> dict[str, Any]:
        digits = [
            {
                "text": digit.text,
                "confidence": round(digit.confidence, 4),
                "doubtful": digit.doubtful,
                "box": [float(f"{edge:.5g}") for edge in digit.box],
                "line": digit.line,
            }
            for digit in self.digits
        ]
        return {"text": self.text, "digits": digits}


class Reader:
    def __init__(self, model: Model, temperature: float | None = None) -> None:
        if not model.settings.has_digits:
            raise LabError(f"This network was trained on {model.settings.data}, not on digits.")
        self.model = model
        self.temperature = (
            model.progress.temperature
            or temperature
            or fit_temperature(model.network, model.scaling, mnist().validation)
        )

    def read(self, page: Page, stages: Stages = ALL_STAGES) -> Reading:
        digits = []
        for number, line in enumerate(lines_of_digits(page.marks, self._judge)):
            pictures = [prepare(mark, page, stages) for mark in line]
            for mark, pixels, row in zip(line, pictures, self.probabilities(pictures), strict=True):
                best, probabilities = int(row.argmax()), row.tolist()
                box = Box(*(edge * page.scale for edge in mark.box))
                text, confidence = self.model.classes[best], probabilities[best]
                digits.append(Digit(text, confidence, box, number, probabilities, pixels, mark))
        return Reading(tuple(digits))

    def probabilities(self, pictures: Sequence[Pixels]) -> Tensor:
        """Calibrated: of the readings given 90%, about nine in ten are right."""
        scores = self.model.trace(np.stack(pictures)).scores
        return (scores / self.temperature).softmax(dim=1).nan_to_num()

    def _judge(self, marks: Sequence[Mark]) -> list[float]:
        return self.probabilities([frame(mark) for mark in marks]).amax(dim=1).tolist()


def prepare(mark: Mark, page: Page, stages: Stages) -> Pixels:
    whole_page = None if stages.fit else page.box
    return frame(mark, whole_page, PEN_WIDTH if stages.pen else None, stages.centre)
