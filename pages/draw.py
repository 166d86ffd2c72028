"""Draw digits, or show a picture of some, for a network to read."""

import streamlit as st

from mlp.reading.picture_files import MOST_BYTES, too_many_bytes
from mlp.ui import session
from mlp.ui.components import live_view, reported
from mlp.ui.pickers import choose
from mlp.ui.readers import reader_names

names = reader_names(session.lab(), session.owner())
picker = f"reader {next(iter(names))}"  # a new run becomes the choice
if (copy := reported("draw")) in names:
    st.session_state[picker] = copy

about = "Which network reads your drawing: one of your runs, or the one that comes with the app."
network = choose("Network", names, picker, help=about, width=420)
most = min(MOST_BYTES, session.allowance().photo_bytes)
live_view(
    "draw",
    network=network,
    state=" ".join(names),
    most_bytes=most,
    too_large=too_many_bytes(most),
    is_shared=session.allowance().seconds_between_pictures > 0,
)
