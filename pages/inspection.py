"""Look inside any run, at any moment of its training."""

import streamlit as st

from mlp.ui import session
from mlp.ui.components import live_view
from mlp.ui.subjects import subject_names

names = subject_names(session.lab(), session.owner())
subject = st.selectbox(
    "Network",
    list(names),
    format_func=lambda name: names[name],
    key=f"subject {next(iter(names))}",  # a new run becomes the choice
    persist_state="session",
    filter_mode=None,
    help="Which run to look inside. It is only read, never changed.",
    width=420,
)
live_view("inspect", subject=subject, state=" ".join(names))
