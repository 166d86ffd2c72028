"""MLP Lab. Start it with `mlp-lab` or `streamlit run app.py`."""

import streamlit as st

from mlp.ui import server, session
from mlp.ui.assets import STATIC
from mlp.ui.classroom.following import follow_class
from mlp.ui.components import add_styles


def main() -> None:
    st.set_page_config("MLP Lab", STATIC / "icon.svg", layout="wide")
    st.logo(STATIC / "logo.svg")
    add_styles(large_type=st.toggle("Large type", key="presenter", help="For a projector."))
    pages = [
        st.Page("pages/train.py", title="Train", icon=":material/monitoring:", default=True),
        st.Page("pages/draw.py", title="Draw", icon=":material/draw:"),
        st.Page(
            "pages/inspection.py", title="Inspect", icon=":material/search:", url_path="inspect"
        ),
        st.Page("pages/compare.py", title="Compare", icon=":material/compare_arrows:"),
        st.Page("pages/data.py", title="Data", icon=":material/table:"),
        st.Page("pages/runs.py", title="Runs", icon=":material/folder_open:"),
        st.Page("pages/playground.py", title="Playground", icon=":material/scatter_plot:"),
        st.Page("pages/learn.py", title="Learn", icon=":material/school:"),
        st.Page("pages/predict.py", title="Predict", visibility="hidden"),
    ]
    room = session.room()
    if room and session.owns_computer():
        pages += [
            st.Page("pages/console.py", title="Class", icon=":material/groups:", url_path="class"),
            st.Page("pages/projector.py", title="Projector", visibility="hidden"),
        ]
    elif room:
        pages.append(st.Page("pages/handwriting.py", title="Class", icon=":material/groups:"))
    page = st.navigation(pages, position="top")
    if room:
        follow_class(room)
    page.run()


server.stay_private()
app = st.App(main, lifespan=server.lifespan, routes=server.ROUTES, middleware=server.MIDDLEWARE)
