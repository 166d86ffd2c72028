"""Widgets that choose among things with users' names, which may repeat, change or go away.

Streamlit tells options apart by their text. So here each has a text of its own, the widget is made
anew when the texts change, and what was chosen is kept apart from it, under `key`.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

state = st.session_state


def choose(
    label: str,
    options: Mapping[str, str],
    key: str,
    on_change: Callable[[], None] = lambda: None,
    **more: Any,
) -> str:
    """One of the keys of `options`. It can't be typed in, so a phone opens no keyboard."""
    if state.get(key) not in options:
        state[key] = next(iter(options))
    st.selectbox(label, filter_mode=None, **_wiring(options, key, on_change), **more)
    return str(state[key])


def choose_several(
    label: str, options: Mapping[str, str], key: str, first: Sequence[str], **more: Any
) -> list[str]:
    state[key] = [each for each in state.get(key, first) if each in options]
    st.multiselect(label, **_wiring(options, key, lambda: None), **more)
    return list(state[key])


def choose_section(names: Sequence[str], key: str) -> str:
    return st.segmented_control(
        "Section",
        names,
        default=names[0],
        required=True,
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )


def distinct(names: Mapping[str, str]) -> dict[str, str]:
    """Lists run from the newest, so counting from the end keeps the older names as they were."""
    seen = Counter[str]()
    numbered: dict[str, str] = {}
    for each, name in reversed(list(names.items())):
        seen[name] += 1
        while (text := f"{name} ({seen[name]})" if seen[name] > 1 else name) in numbered.values():
            seen[name] += 1
        numbered[each] = text
    return {each: numbered[each] for each in names}


def _wiring(options: Mapping[str, str], key: str, on_change: Callable[[], None]) -> dict[str, Any]:
    texts = distinct(options)
    widget = f"{key}-picker-{zlib.crc32(repr(texts).encode())}"
    state[widget] = state[key]

    def changed() -> None:
        state[key] = state[widget]
        on_change()

    return {"options": list(texts), "format_func": texts.get, "key": widget, "on_change": changed}
