"""The teacher's page: the board, and everything that steers the class."""

import streamlit as st

from mlp.ui import session
from mlp.ui.classroom import console, register
from mlp.ui.pickers import choose_section

SECTIONS = {
    "Board": console.board_section,
    "Hand out": console.handout_section,
    "Pooled experiment": console.pool_section,
    "Guesses": console.guesses_section,
    "Handwriting": console.handwriting_section,
    "Students": register.students_section,
}

room = session.classroom()
with st.container():
    console.switches(room)
SECTIONS[choose_section(list(SECTIONS), "class-section")](room)
