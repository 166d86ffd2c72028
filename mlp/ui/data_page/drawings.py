"""Classes that the user names and draws."""

import streamlit as st

from mlp.errors import LabError
from mlp.reading.picture_sets import drawn_dataset, framed_drawing
from mlp.runs.label import tidy_name
from mlp.runs.sketches import add_sketch, remove_sketches, sketches_of
from mlp.ui import session
from mlp.ui.components import attempt, attempting, live_view, show_attempt, show_text
from mlp.ui.data_page.common import show_strip, train_button

NEWEST_SHOWN = 12


def drawing_section() -> None:
    owner, sketches = session.owner(), {}
    pad, gallery = st.columns([2, 3], gap="large")
    with pad:
        name = st.text_input(
            "What are you drawing?",
            "circle",
            max_chars=24,
            key="class name",
            persist_state="session",
            help="A letter, a shape or anything else. Type another name to start another class.",
        )
        if strokes := live_view("collect"):
            attempt(lambda: _add(owner, name, strokes))
        attempt(lambda: sketches.update(sketches_of(owner)))
        show_attempt()
    with gallery:
        show_text(
            "Your classes",
            "Draw about ten of each, a little differently each time, for two classes or more. "
            "Then train, and Draw will recognise them.",
        )
        for number, (known, pictures) in enumerate(sketches.items()):
            with st.container(horizontal=True, vertical_alignment="center"):
                show_strip(f"{known} ({len(pictures)})", pictures[-NEWEST_SHOWN:])
                with st.popover("Remove", key=f"remove {number}"):
                    for label, count in (("The last one", 1), ("All of them", len(pictures))):
                        remove = attempting(remove_sketches, owner, known, count)
                        st.button(label, f"remove {number} {label}", on_click=remove)
        if sketches:
            title = "Drawn: " + ", ".join(sketches)
            train_button(title, lambda: drawn_dataset(sketches), "Train on these")


def _add(owner: str, name: str, strokes: object) -> None:
    if not (name := tidy_name(name)):
        raise LabError("Name the class first.")
    add_sketch(owner, name, framed_drawing(strokes))
