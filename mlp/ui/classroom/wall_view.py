"""The wall of the class's handwriting, and how well a network reads it."""

from collections.abc import Sequence
from typing import Any

from mlp.classroom import handwriting
from mlp.classroom.handwriting import Sample
from mlp.classroom.room import Room
from mlp.data.mnist import mnist
from mlp.figures.pictures import ink_picture
from mlp.runs.ready_made import ready_made
from mlp.storage import CLASS_OWNER, LOCAL_OWNER
from mlp.training.evaluation import score
from mlp.training.model import Model
from mlp.ui.live_requests import whole_number
from mlp.ui.readers import find_reader, name_of
from mlp.ui.run_frames import Differences
from mlp.ui.teaching import before_and_after

MOST_ON_THE_WALL = 400
MOST_WAITING_SHOWN = 200


class WallView:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._differences = Differences()
        self._pictures: dict[int, str] = {}

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        model, name = self._reader()
        self._obey(request, model, name)
        everything = handwriting.samples()
        approved = [sample for sample in everything if sample.is_approved]
        waiting = [s for s in everything if not s.is_approved and request.get("is_console")]
        answers = model.predict(handwriting.as_examples(approved).inputs) if approved else []
        wrong = {
            s.id: f"{s.label}→{a}"
            for s, a in zip(approved, answers, strict=True)
            if a != str(s.label)
        }
        validation = model.progress.validation or score(
            model.network, model.scaling, mnist().validation
        )
        writers = len({sample.writer for sample in approved})
        copy = self._room.lab.latest(CLASS_OWNER, "draw")
        newest = sorted(approved[-MOST_ON_THE_WALL:], key=lambda sample: sample.label)
        return self._differences.news(
            {
                "scores": {
                    "reader": f"Read by {name}",
                    "about": f"Drawings: {len(approved)}. Writers: {writers}. "
                    "A red tag shows a misreading.",
                    "mnist": f"{validation.accuracy:.1%}",
                    "ours": f"{1 - len(wrong) / len(approved):.1%}" if approved else "–",
                },
                "waiting": self._tiles(
                    waiting[:MOST_WAITING_SHOWN], {s.id: str(s.label) for s in waiting}
                ),
                "wall": self._tiles(newest, wrong),
                "copy": bool(copy and copy.origin) and copy and before_and_after(copy),
            }
        )

    def _reader(self) -> tuple[Model, str]:
        model, run = find_reader(self._room.lab, LOCAL_OWNER, self._room.rules.reader)
        if not model.settings.has_digits:
            model, run = ready_made(), None
        return model, name_of(model, run)

    def _obey(self, request: dict[str, Any], model: Model, name: str) -> None:
        """Each command is taken out, since an unanswered request is put again."""
        if (number := whole_number(request.pop("remove", None), 2**63)) is not None:
            if any(each.id == number and each.is_approved for each in handwriting.samples()):
                self._room.forget_fine_tuning()
            handwriting.remove_sample(number)
        elif (number := whole_number(request.pop("approve", None), 2**63)) is not None:
            handwriting.approve(number)
        elif request.pop("fine_tune", None):
            approved = [sample for sample in handwriting.samples() if sample.is_approved]
            taught, tested = handwriting.split_by_writer(approved)
            self._room.lab.fine_tune(CLASS_OWNER, model, name, taught, tested)
        else:
            return
        self._room.announce()

    def _tiles(self, samples: Sequence[Sample], tags: dict[int, str]) -> list[dict[str, Any]]:
        for sample in samples:
            if sample.id not in self._pictures:
                self._pictures[sample.id] = ink_picture(sample.pixels)
        return [
            {"id": s.id, "picture": self._pictures[s.id], "tag": tags.get(s.id)} for s in samples
        ]
