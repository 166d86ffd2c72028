"""Answers the Draw page. An uploaded picture stays in memory here until the page closes."""

import time
from dataclasses import fields
from functools import lru_cache
from typing import Any

import numpy as np

from mlp.errors import LabError
from mlp.figures.pictures import photo_preview
from mlp.reading.page import Page, Stages
from mlp.reading.picture_files import Picture, decode, too_many_bytes
from mlp.reading.reader import Digit, Reader, Reading
from mlp.reading.strokes import page_of_strokes
from mlp.runs.lab import Lab
from mlp.runs.run import Run
from mlp.training.model import Model
from mlp.ui import draw_panels, teaching
from mlp.ui.live_requests import whole_number
from mlp.ui.readers import describe_reader, find_reader, name_of, reader_names

CALIBRATION_SECONDS = 5


class DrawView:
    def __init__(self, lab: Lab, owner: str) -> None:
        self._lab, self._owner = lab, owner
        self._picture: Picture | None = None
        self._reader: Reader | None = None
        self._calibrated: tuple[Run | None, float] = None, 0.0
        # Choosing another digit, neuron or tab should not read a photo all over again.
        self._page_of = lru_cache(maxsize=1)(Reader.page_of)
        self._read = lru_cache(maxsize=1)(Reader.read)

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        allowance = self._lab.allowance(self._owner)
        if isinstance(request.get("file"), bytes):
            if len(request["file"]) > allowance.photo_bytes:
                raise LabError(too_many_bytes(allowance.photo_bytes))
            self._picture = decode(request["file"])
            return {"preview": photo_preview(self._picture.grey)}
        if request.get("use_picture") and self._picture is None:
            return {"send_picture": True}  # this is a new connection

        model, run = find_reader(self._lab, self._owner, request.get("network"))
        reader, stages = self._reader_for(model, run), _stages(request.get("stages_off"))
        if request.get("use_picture"):
            page = self._page_of(reader, self._picture, stages)
        else:
            page = page_of_strokes(request.get("strokes"))
        reading = self._read(reader, page, stages)
        digit = _chosen_digit(reading, page, request)

        answer: dict[str, Any] = {
            "network": describe_reader(model, run, allowance.sees_test),
            "still_learning": bool(run and run.is_active),
            "state": " ".join(reader_names(self._lab, self._owner)),
            "classes": model.classes,
            "reads_digits": reader.reads_digits,
            "can_teach": model.settings.has_digits,
            "nothing_found": bool(request.get("use_picture") or page.marks) and digit is None,
            "digits": [draw_panels.boxed(each, page, each is digit) for each in reading.digits],
        }
        if digit:
            answer |= draw_panels.verdict(digit)
        match request.get("tab"):
            case "network":
                answer["network_tab"] = draw_panels.inside(reader, digit, request.get("neuron"))
            case "why":
                answer["why_tab"] = draw_panels.why(model, digit, page, stages)
            case "teach" if model.settings.has_digits:
                name = name_of(model, run)
                answer["teach_tab"] = teaching.serve(
                    self._lab, self._owner, request, model, name, digit
                )
        return answer

    def _reader_for(self, model: Model, run: Run | None) -> Reader:
        """A network in training changes at every stroke, and calibrating it is slow."""
        if self._reader is None or self._reader.model is not model:
            last_run, when = self._calibrated
            if self._reader and run is last_run and time.monotonic() < when + CALIBRATION_SECONDS:
                self._reader = Reader(model, self._reader.temperature)
            else:
                self._reader, self._calibrated = Reader(model), (run, time.monotonic())
        return self._reader


def _stages(switched_off: object) -> Stages:
    if not isinstance(switched_off, list | None):
        raise LabError("stages_off must be a list of names.")
    return Stages(
        **{stage.name: stage.name not in (switched_off or []) for stage in fields(Stages)}
    )


def _chosen_digit(reading: Reading, page: Page, request: dict[str, Any]) -> Digit | None:
    """The one that was tapped, or else the one being drawn, or else the least sure."""
    if not reading.digits:
        return None
    if (number := whole_number(request.get("chosen"), len(reading.digits))) is not None:
        return reading.digits[number]
    if request.get("use_picture"):
        return min(reading.digits, key=lambda digit: digit.confidence)
    pen = page.marks[-1].points[-1]
    return min(reading.digits, key=lambda digit: np.abs(digit.mark.points - pen).sum(axis=1).min())
