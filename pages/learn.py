"""Short lessons, each with a real experiment."""

import streamlit as st

from mlp.lessons.library import load_lessons
from mlp.ui.components import show_problem
from mlp.ui.lesson_page import show_lesson
from mlp.ui.pickers import choose

lessons, faults = load_lessons()
ids = list(lessons)
linked = st.query_params.get("lesson")
if linked in lessons and linked != st.session_state.get("lesson in address"):
    st.session_state.lesson = linked


def go_to(lesson: str) -> None:
    st.session_state.lesson = lesson


with st.container():
    for fault in faults:
        show_problem(f"A lesson was left out. {fault}")
    with st.container(horizontal=True, vertical_alignment="bottom", key="lessons"):
        titles = {name: f"{n}. {lessons[name].title}" for n, name in enumerate(ids, start=1)}
        chosen = choose("Lesson", titles, "lesson")
        place = ids.index(chosen)
        st.button("Back", on_click=go_to, args=(ids[place - 1],), disabled=place == 0)
        following = ids[(place + 1) % len(ids)]
        st.button("Next", on_click=go_to, args=(following,), disabled=following == ids[0])
# Only when the reader moves on: writing it on arrival would cost an extra press of Back.
if chosen != (linked or st.session_state.get("lesson in address", chosen)):
    st.query_params.from_dict({"lesson": chosen})
st.session_state["lesson in address"] = chosen
show_lesson(lessons[chosen])
