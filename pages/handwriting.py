"""A student draws the digits that are asked for, for the class's wall."""

import streamlit as st

from mlp.classroom.handwriting import MOST_EACH, add_sample, prompt_for, samples
from mlp.reading.picture_sets import framed_drawing
from mlp.ui import session
from mlp.ui.components import attempt, live_view, reported, show_attempt, show_text
from mlp.ui.data_page.common import show_strip

student = session.owner()
if (strokes := reported("collect")) and attempt(
    lambda: add_sample(student, framed_drawing(strokes))
):
    session.classroom().announce()
drawn = samples(student)
digit = prompt_for(student, drawn)

with st.container():
    st.html(f'<p class="lab-headline">{"Thank you!" if digit is None else f"Draw a {digit}"}</p>')
    about = "Write as you always do. Ten is a full set. Your teacher sees them before the class."
    show_text("", f"{len(drawn)} drawn, of {MOST_EACH} at most. {about}")
    show_attempt()
if digit is not None:
    live_view("collect")
if drawn:
    show_strip("Yours", [sample.pixels for sample in drawn])
