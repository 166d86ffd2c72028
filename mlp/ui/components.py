"""Puts the parts that move on a page. Each is an .html and a .js file in static/."""

from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from mlp.figures import colours
from mlp.ui.assets import ADDRESS, STATIC


def add_styles() -> None:
    names = ("TRAINING", "VALIDATION", "PREVIOUS", "NEGATIVE", "POSITIVE")
    variables = "".join(f"--{name.lower()}: {getattr(colours, name)};" for name in names)
    sheets = "".join(_static(path.name) for path in sorted(STATIC.glob("*.css"), key=_shared_first))
    st.html(f"<style>:root {{{variables}}}{sheets}</style>")


def live_view(view: str, event: str, **data: Any) -> None:
    """`data` reaches the view's `update` function. Triggering `event` there reruns the page."""
    callback = {f"on_{event}_change": lambda: None}
    _component(view)(key=view, data={"script": f"{ADDRESS}/{view}.js", **data}, **callback)


def show_problem(message: str) -> None:
    """Not `st.error`, which would read any user's text in the message as Markdown."""
    st.html(f'<p class="lab-problem" role="alert">{escape(message)}</p>')


def _shared_first(sheet: Path) -> bool:
    return sheet.name != "lab.css"


@cache
def _component(view: str) -> Any:
    # Not isolated, since Plotly puts its styles in the page's head.
    return st.components.v2.component(
        f"mlp_lab_{view}",
        html=_static(f"{view}.html"),
        js=_static("mount.js"),
        isolate_styles=False,
    )


@cache
def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")
