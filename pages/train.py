"""Choose settings, and watch a network learn."""

import streamlit as st

from mlp.ui.components import live_view
from mlp.ui.controls import TRAIN
from mlp.ui.rewind import starting_point
from mlp.ui.run_frames import run_state
from mlp.ui.transport import transport_controls

run = TRAIN.latest_run()
state = run_state(run)

# In a container of their own, so that a message coming and going doesn't remount the charts.
with st.container():
    transport_controls(TRAIN, TRAIN.draw(), run)
point = starting_point(TRAIN.page)
live_view("train", state=state, rewound=point and {"run": point.run.id, "step": point.step})
