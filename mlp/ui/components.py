"""Puts the parts that move on a page. Each is an .html and a .js file in static/."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from string import Template
from typing import Any

import streamlit as st

from mlp.errors import LabError
from mlp.figures import colours
from mlp.ui.assets import ADDRESS, STATIC

SHEETS = ("lab", "train", "draw", "inspect", "playground", "learn", "results", "lists", "classroom")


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


def show_text(title: str, about: str = "", trouble: str = "") -> None:
    """Any of these may hold a user's text."""
    parts = zip(("strong", "span", "em"), (title, about, trouble), strict=True)
    inside = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in parts if text)
    st.html(f'<p class="lab-text">{inside}</p>')


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = row("th", header) + "".join(row("td", cells) for cells in rows)
    st.html(f'<div class="lab-table"><table>{body}</table></div>')


def show_bars(bars: Sequence[tuple[str, float, str]]) -> None:
    """Each has a name, a length from 0 to 1, and a figure."""
    inside = "".join(
        f'<span>{escape(name)}</span><i style="width: {share:.1%}"></i><b>{escape(figure)}</b>'
        for name, share, figure in bars
    )
    st.html(f'<div class="lab-bars">{inside}</div>')


def not_markdown(text: str) -> str:
    """For a widget's label. A word joiner after each colon keeps :names: from becoming icons."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split())).replace(":", ":\u2060")


def attempt(action: Callable[[], object]) -> bool:
    """Whether it worked. If not, `show_attempt` says why, further down or after the rerun."""
    try:
        action()
    except LabError as error:
        st.session_state["failed attempt"] = str(error)
        return False
    return True


def attempting(action: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """For a widget's callback."""

    def callback() -> None:
        attempt(lambda: action(*arguments))

    return callback


def show_attempt() -> None:
    if problem := st.session_state.pop("failed attempt", None):
        show_problem(problem)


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
