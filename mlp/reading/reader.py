"""Reads a page of handwriting. The canvas, pictures, the command line and Python all come here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from torch import Tensor

from mlp.data.dataset import Kind
from mlp.data.framing import PEN_WIDTH, Box, Mark, Pixels, frame
from mlp.data.mnist import DIGITS
from mlp.errors import LabError
from mlp.reading.ink import page_of_picture
from mlp.reading.layout import lines_of_digits
from mlp.reading.page import ALL_STAGES, Page, Stages
from mlp.reading.picture_files import Picture, decode, decode_whole
from mlp.training.calibration import fit_temperature
from mlp.training.model import Model

SURE = 0.9  # a confidence below this is doubtful


@dataclass(frozen=True, eq=False)
class Digit:
    """Or, for a network with other classes, a symbol or a whole picture."""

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
        settings = model.settings
        if not settings.can_distort:
            data = "a table" if settings.kind is Kind.TABLE else settings.data
            raise LabError(f"This network was trained on {data}, not on digits or other pictures.")
        self.model = model
        self.temperature = model.progress.temperature or temperature or _temperature_of(model)
        self.reads_ink = settings.kind is Kind.DRAWINGS
        self.reads_digits = self.reads_ink and sorted(model.classes) == list(DIGITS)

    def read(self, page: Page, stages: Stages = ALL_STAGES) -> Reading:
        """Only digits are told apart on a page. Otherwise all its ink is one symbol."""
        if not self.reads_ink:
            raise LabError(
                "This network was trained on whole pictures, so it reads picture files, "
                "not drawings."
            )
        if self.reads_digits:
            lines = lines_of_digits(page.marks, self._judge)
        else:
            lines = [[Mark.joining(page.marks)]] if page.marks else []
        digits: list[Digit] = []
        for number, line in enumerate(lines):
            pictures = [prepare(mark, page, stages) for mark in line]
            digits += self._classify(line, pictures, number, page.scale)
        return Reading(tuple(digits))

    def read_picture(self, content: bytes) -> Reading:
        """A picture file, prepared as the network's training pictures were."""
        if self.reads_ink:
            return self.read(self.page_of(decode(content)))
        pixels, box = decode_whole(content)
        corners = Mark(np.array(box, np.float64).reshape(2, 2), pen=0)
        return Reading(tuple(self._classify([corners], [pixels], line=0, scale=1)))

    def page_of(self, picture: Picture, stages: Stages = ALL_STAGES) -> Page:
        return page_of_picture(picture, stages, is_symbol=not self.reads_digits)

    def probabilities(self, pictures: Sequence[Pixels]) -> Tensor:
        """Calibrated: of the readings given 90%, about nine in ten are right."""
        scores = self.model.trace(np.stack(pictures)).scores
        return (scores / self.temperature).softmax(dim=1).nan_to_num()

    def _classify(
        self, marks: list[Mark], pictures: list[Pixels], line: int, scale: float
    ) -> Iterator[Digit]:
        for mark, pixels, row in zip(marks, pictures, self.probabilities(pictures), strict=True):
            best, probabilities = int(row.argmax()), row.tolist()
            box = Box(*(edge * scale for edge in mark.box))
            text, confidence = self.model.classes[best], probabilities[best]
            yield Digit(text, confidence, box, line, probabilities, pixels, mark)

    def _judge(self, marks: Sequence[Mark]) -> list[float]:
        return self.probabilities([frame(mark) for mark in marks]).amax(dim=1).tolist()


def prepare(mark: Mark, page: Page, stages: Stages) -> Pixels:
    whole_page = None if stages.fit else page.box
    return frame(mark, whole_page, PEN_WIDTH if stages.pen else None, stages.centre)


def _temperature_of(model: Model) -> float:
    try:
        data = model.settings.dataset()
    except LabError:  # without its data set, the network's own probabilities have to do
        return 1
    return fit_temperature(
        model.network, model.scaling, data.validation, distorted=data.kind is Kind.DRAWINGS
    )
