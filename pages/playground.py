"""The same engine on points in a plane, where the whole network can be seen."""

import streamlit as st

from mlp.training.presets import link_to
from mlp.ui.components import live_view, reported
from mlp.ui.controls import PLAYGROUND
from mlp.ui.run_frames import run_state
from mlp.ui.transport import transport_controls

if (points := reported("playground")) is not None:
    st.session_state[PLAYGROUND.key("points")] = points
run = PLAYGROUND.latest_run()
state = run_state(run)

with st.container():
    settings = PLAYGROUND.draw()
    transport_controls(PLAYGROUND, settings, run)
live_view("playground", state=state, link=settings and link_to(settings))
