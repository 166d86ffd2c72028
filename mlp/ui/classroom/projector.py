"""What the room sees. It never shows the teacher's link, unapproved drawings or a sealed score."""

from html import escape

import segno
import streamlit as st

from mlp.classroom.room import Room
from mlp.runs.run import Run
from mlp.storage import CLASS_OWNER
from mlp.ui import session
from mlp.ui.classroom.entrance import join_link
from mlp.ui.components import live_view
from mlp.ui.train_view import TrainView


class ProjectedRunView(TrainView):
    """A student's run, as they would see it themselves."""

    def __init__(self, room: Room) -> None:
        owner, self._run_id = room.rules.projected_run or (CLASS_OWNER, "")
        super().__init__(room.lab, owner)

    def shown_run(self) -> Run | None:
        return self._lab.find(self._owner, self._run_id)


def show_projector(room: Room) -> None:
    rules = room.rules
    student = room.roster.students.get(next(iter(rules.projected_run), ""))
    if rules.projected in ("board", "pool", "guesses"):
        live_view("board", key=f"projected-{rules.projected}", show=rules.projected)
    elif rules.projected == "wall":
        live_view("wall", is_console=False)
    elif rules.projected == "run" and student:
        st.html(f'<p class="lab-headline">{escape(room.name_of(student))}</p>')
        live_view("train", key=f"projected-{rules.projected_run[1]}", socket="projected")
    else:
        _invitation(room)


def _invitation(room: Room) -> None:
    rules, students = room.rules, room.roster.students.values()
    if rules.has_ended:
        st.html('<p class="lab-headline">The class has ended.</p>')
        return
    picture = segno.make(join_link(), error="m").png_data_uri(scale=12)
    address = session.serving.address.removeprefix("http://")
    names = " · ".join(room.name_of(student) for student in students if not rules.hides_names)
    st.html(
        f'<div class="lab-invitation"><img src="{picture}" alt="The join link as a QR code"><div>'
        f"<p>Scan this, or go to</p><h2>{escape(address)}</h2>"
        f'<p>and type the class code</p><h2 class="code">{rules.code}</h2>'
        f"<p>{len(students)} joined{'' if rules.is_open else '. Joining is closed.'}</p>"
        f"<small>{escape(names)}</small></div></div>"
    )
