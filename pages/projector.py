"""The window for the projector. The teacher chooses what it shows, on the Class page."""

import streamlit as st

from mlp.ui import session
from mlp.ui.classroom.projector import show_projector

with st.container(key="projector"):
    show_projector(session.classroom())
