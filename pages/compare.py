"""Runs side by side, sweeps over settings, and whether a difference is luck."""

import streamlit as st

from mlp.ui import session
from mlp.ui.compare_controls import luck_controls, overlay_controls, sweep_controls
from mlp.ui.compare_view import compare_state
from mlp.ui.components import live_view
from mlp.ui.pickers import choose_section

SECTIONS = {"Side by side": overlay_controls, "Sweep": sweep_controls, "Is it luck?": luck_controls}

with st.container():
    request = SECTIONS[choose_section(list(SECTIONS), "comparison")]()
if request is not None:
    live_view("compare", request=request, state=compare_state(session.lab(), session.owner()))
