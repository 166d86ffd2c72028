"""Puts the parts that move on a page. Each is an .html and a .js file in static/."""

from functools import cache
from html import escape
from string import Template
from typing import Any

import streamlit as st

from mlp.figures import colours
from mlp.ui.assets import ADDRESS, STATIC

SHEETS = ("lab", "train", "draw", "inspect", "playground", "learn")


def add_styles(large_type: bool) -> None:
    names = ("TRAINING", "VALIDATION", "PREVIOUS", "NEGATIVE", "POSITIVE")
    variables = "".join(f"--{name.lower()}: {getattr(colours, name)};" for name in names)
    sheets = [*SHEETS, "presenter"] if large_type else SHEETS
    st.html(f"<style>:root {{{variables}}}{''.join(_static(f'{s}.css') for s in sheets)}</style>")


def live_view(view: str, key: str | None = None, **data: Any) -> Any:
    """`data` reaches the view's `update` function, which can trigger events that rerun the page.

    "stale" does no more than that, "go" opens a page with given settings, and "report" is returned.
    """
    events = {f"on_{event}_change": lambda: None for event in ("stale", "go", "report")}
    result = _component(view)(
        key=key or view, data={"script": f"{ADDRESS}/{view}.js", **data}, **events
    )
    if isinstance(result.go, dict):
        open_settings(result.go)
    return result.report


def reported(key: str) -> Any:
    """What the view further down the page has just reported, if anything."""
    return st.session_state.get(key, {}).get("report")


def page_for(link: dict[str, str]) -> str:
    return "pages/playground.py" if link.get("preset") == "playground" else "pages/train.py"


def open_settings(link: dict[str, str]) -> None:
    st.switch_page(page_for(link), query_params=link)


def show_problem(message: str) -> None:
    """Not `st.error`, which would read any user's text in the message as Markdown."""
    st.html(f'<p class="lab-problem" role="alert">{escape(message)}</p>')


@cache
def _component(view: str) -> Any:
    # Not isolated, since Plotly puts its styles in the page's head.
    return st.components.v2.component(
        f"mlp_lab_{view}",
        html=_html(view),
        js=_static("mount.js"),
        isolate_styles=False,
    )


def _html(name: str) -> str:
    """With each $name replaced by that file."""
    template = Template(_static(f"{name}.html"))
    return template.substitute({part: _html(part) for part in template.get_identifiers()})


@cache
def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")
