"""Saved runs: name them, take them home, go on with them, or delete them."""

import streamlit as st

from mlp.ui import session
from mlp.ui.components import live_view, show_problem
from mlp.ui.run_list import list_items, show_cards, show_toolbar
from mlp.ui.runs_view import runs_state

state = runs_state(session.lab(), session.owner())
items = list_items()
with st.container():
    show_toolbar(items)
    for problem in session.lab().problems:
        show_problem(problem)
    if not items:
        st.info("Every run that you train is saved here, to compare, go on with or take home.")
        st.page_link("pages/train.py", label="Train one", icon=":material/arrow_forward:")
    show_cards(items)
live_view("runs", state=state)
