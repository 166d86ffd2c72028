"""Draw a digit for a network to read."""

import streamlit as st

from mlp.ui import session
from mlp.ui.components import live_view
from mlp.ui.readers import reader_names

names = reader_names(session.lab(), session.owner())
network = st.selectbox(
    "Network",
    list(names),
    format_func=lambda reader: names[reader],
    key=f"reader {next(iter(names))}",  # a new run becomes the choice
    persist_state="session",
    filter_mode=None,
    help="Which network reads your drawing: one of your runs, or the one that comes with the app.",
    width=420,
)
live_view("draw", network=network)
