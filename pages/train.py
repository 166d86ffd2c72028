"""Choose settings, and watch a network learn."""

import streamlit as st

from mlp.ui import session
from mlp.ui.components import live_view
from mlp.ui.controls import settings_controls
from mlp.ui.train_view import run_state
from mlp.ui.transport import transport_controls

run = session.lab().latest(session.owner())
state = run_state(run)

# In a container of their own, so that a message coming and going doesn't remount the charts.
with st.container():
    transport_controls(settings_controls(), run)
live_view("train", "stale", state=state)
