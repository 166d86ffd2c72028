"""Answers the Draw page's strokes."""

from typing import Any

from mlp.data.framing import redraw
from mlp.figures.pictures import ink_picture
from mlp.reading.strokes import parse_strokes
from mlp.runs.lab import Lab
from mlp.ui.readers import describe_reader, find_reader


class DrawView:
    def __init__(self, lab: Lab, owner: str) -> None:
        self._lab, self._owner = lab, owner

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        strokes = parse_strokes(request.get("strokes"))
        model, run = find_reader(self._lab, self._owner, request.get("network"))
        answer = {
            "network": describe_reader(model, run),
            "still_learning": bool(run and run.is_active),
            "classes": model.classes,
        }
        if not strokes:
            return answer
        pixels = redraw(strokes)
        probabilities = model.probabilities(pixels)[0].nan_to_num()
        return answer | {
            "picture": ink_picture(pixels),
            "probabilities": [round(p, 4) for p in probabilities.tolist()],
            "digit": model.classes[int(probabilities.argmax())],
        }
