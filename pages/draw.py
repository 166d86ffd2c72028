"""Draw digits, or show a picture of some, for a network to read."""

import streamlit as st

from mlp.reading.picture_files import MOST_BYTES, TOO_MANY_BYTES
from mlp.ui import session
from mlp.ui.components import live_view, reported
from mlp.ui.readers import reader_names

names = reader_names(session.lab(), session.owner())
picker = f"reader {next(iter(names))}"  # a new run becomes the choice
if (copy := reported("draw")) in names:
    st.session_state[picker] = copy

network = st.selectbox(
    "Network",
    list(names),
    format_func=lambda reader: names[reader],
    key=picker,
    persist_state="session",
    filter_mode=None,
    help="Which network reads your drawing: one of your runs, or the one that comes with the app.",
    width=420,
)
live_view(
    "draw", network=network, state=" ".join(names), most_bytes=MOST_BYTES, too_large=TOO_MANY_BYTES
)
