"""The data that comes with the app, and what the user has added."""

import streamlit as st

from mlp.data import fashion
from mlp.data.catalogue import BUILT_IN
from mlp.data.library import Entry, delete_data, profile_in, stored_data
from mlp.runs.allowance import size_text
from mlp.ui import session
from mlp.ui.components import attempt, attempting, show_attempt, show_text
from mlp.ui.data_page.common import open_data
from mlp.ui.pickers import distinct

ABOUT = {
    "mnist": "70,000 handwritten digits.",
    "fashion-mnist": "70,000 small pictures of clothes, harder to tell apart than digits.",
    "penguins": "A table of 344 penguins of three species.",
}


def stored_section() -> None:
    show_attempt()
    for data, about in ABOUT.items():
        needs_fetching = data == "fashion-mnist" and not fashion.is_fetched()
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            show_text(BUILT_IN[data].label, f"{about} {BUILT_IN[data].credit}")
            label = "Download it (30 MB)" if needs_fetching else "Train on it"
            may = session.owns_computer() or not needs_fetching
            pressed = st.button(label, f"use {data}", disabled=not may)
        if pressed and may and (not needs_fetching or _fetch()):
            open_data(data)
        show_attempt()
    entries = stored_data(session.owner())
    names = distinct({entry.id: entry.name for entry in entries})
    for entry in entries:
        _card(entry._replace(name=names[entry.id]))
    st.page_link("pages/predict.py", label="Predict with a network", icon=":material/edit_note:")


def _fetch() -> bool:
    bar = st.progress(0.0, "Downloading Fashion-MNIST…")

    def report(share: float) -> None:
        bar.progress(min(share, 1), "Downloading Fashion-MNIST…")

    worked = attempt(lambda: fashion.fetch(report))
    bar.empty()
    return worked


def _card(entry: Entry) -> None:
    kind, examples, _, classes = profile_in(entry.id)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        about = f"{kind.capitalize()}: {examples:,} training examples in {classes} classes"
        show_text(entry.name, f"{about} · {size_text(entry.size)}")
        if st.button("Train on it", f"use {entry.id}"):
            open_data(entry.id)
        if entry.owner != session.owner():
            return
        with st.popover("Delete", key=f"delete {entry.id}"):
            st.markdown("Its runs stay and can predict, but can no longer train or be inspected.")
            delete = attempting(delete_data, entry.owner, entry.id)
            st.button("Delete for good", f"really delete {entry.id}", on_click=delete)
