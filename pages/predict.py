"""Ask a network that learnt from the user's own data about new examples."""

import streamlit as st

from mlp.ui import session, wording
from mlp.ui.components import show_problem
from mlp.ui.pickers import choose
from mlp.ui.predicting import can_predict, predict_from_file, predict_from_form

runs = {run.id: run for run in session.lab().runs(session.owner())[::-1] if can_predict(run)}
if not runs:
    st.info("Train a network on a table or on pictures, and it can predict here.")
    st.page_link("pages/data.py", label="Choose some data", icon=":material/arrow_forward:")
    st.stop()

names = {run_id: wording.run_name(run) for run_id, run in runs.items()}
picker = f"predictor {next(iter(runs))}"  # a new run becomes the choice
if (wanted := st.session_state.pop("predict with", None)) in runs:
    st.session_state[picker] = wanted
run = runs[choose("Network", names, picker, width=520)]
if (model := run.model()) is None:
    show_problem(run.failure)
elif model.columns:
    form, upload = st.columns([3, 2], gap="large")
    with form:
        predict_from_form(model)
    with upload:
        predict_from_file(model, run.id)
else:
    with st.container(width=640):
        predict_from_file(model, run.id)
