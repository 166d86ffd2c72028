"""The Class page's list of students, and the end of the class."""

import streamlit as st

from mlp.classroom.door import REJOIN_MINUTES
from mlp.classroom.room import Room
from mlp.classroom.roster import LONGEST_NICKNAME, Student
from mlp.ui import session, wording
from mlp.ui.classroom.console import command, project_button
from mlp.ui.classroom.entrance import join_link
from mlp.ui.components import attempting, show_text
from mlp.ui.pickers import choose

state = st.session_state


def students_section(room: Room) -> None:
    students = room.roster.students
    one, everyone = st.columns([3, 2], gap="large")
    with one:
        if students:
            names = {each.id: f"{each.seat}. {each.nickname}" for each in students.values()}
            _student(room, students[choose("Student", names, "student")])
        else:
            show_text("Nobody has joined yet", "Open the projector view, which shows the QR code.")
    with everyone:
        show_text(f"Class code {room.rules.code}", join_link())
        project_button(room, "join", "Project the QR code")
        st.link_button(
            "Download the results (CSV)", "lab/class/results.csv", icon=":material/download:"
        )
        _ending(room)


def _student(room: Room, student: Student) -> None:
    key = f"nickname {student.id} {student.nickname}"
    rename = attempting(lambda: room.rename(student.id, state[key]))
    st.text_input("Rename", student.nickname, LONGEST_NICKNAME, key, on_change=rename)
    if runs := {run.id: wording.run_name(run) for run in room.lab.runs(student.id)[::-1]}:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = [student.id, choose("Their runs", runs, f"runs of {student.id}")]
            command("Project it", lambda: room.change(projected="run", projected_run=chosen))
    with st.container(horizontal=True):
        if st.button("Make a rejoin code"):
            state["rejoin code"] = student.id, session.door().rejoin_code(student.id)
        with st.popover("Remove", key=f"remove {student.id}"):
            remove = attempting(room.remove, student.id)
            st.button("Remove them, and erase their work", type="primary", on_click=remove)
    whose, code = state.get("rejoin code", ("", ""))
    if whose == student.id:
        about = f"They type it as the class code at /join, once, within {REJOIN_MINUTES} minutes."
        show_text(f"Rejoin code {code}", about)


def _ending(room: Room) -> None:
    if room.rules.has_ended:
        show_text("The class has ended", "Its work is kept until you erase it.")
        st.button("Reopen the class", on_click=attempting(lambda: room.change(has_ended=False)))
    with st.popover("Erase the class" if room.rules.has_ended else "End the class", key="end"):
        st.markdown(
            "Erasing removes every student's nickname, runs, uploads, guesses and drawings, and "
            "starts a new class with a new code. Your own runs stay. Download the results first."
        )
        st.button("End and erase", type="primary", on_click=attempting(room.erase, session.token()))
        if not room.rules.has_ended:
            st.button("End, but keep everything", on_click=attempting(room.end))
