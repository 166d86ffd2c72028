"""The sections of the teacher's Class page."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mlp.classroom import pool
from mlp.classroom.room import Room
from mlp.lessons.library import load_lessons
from mlp.storage import LOCAL_OWNER
from mlp.training.presets import PRESETS, differences, nearest_preset
from mlp.training.settings import SETTINGS, Settings, applies_to
from mlp.ui import session, wording
from mlp.ui.classroom.following import DESTINATIONS
from mlp.ui.components import attempt, attempting, live_view, show_attempt, show_text
from mlp.ui.controls import PLAYGROUND, TRAIN
from mlp.ui.pickers import choose, choose_several
from mlp.ui.readers import reader_names

SWITCHES = {
    "is_open": ("Joining is open", "Those who are in stay in, and rejoin codes still work."),
    "is_paused": ("Pause everyone", "Students' runs wait where they are."),
    "hides_names": ("Hide names", "The board says Student 1, Student 2 and so on."),
    "reveals_test": ("Reveal test accuracy", "Until then, students see only validation accuracy."),
}

state = st.session_state


def switches(room: Room) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="switches"):
        for name, (label, about) in SWITCHES.items():
            is_on = getattr(room.rules, name)
            flip = attempting(partial(room.change, **{name: not is_on}))
            # A new widget for each value, or a page that is behind could set the old one again.
            st.toggle(label, is_on, f"{name} {is_on}", about, flip)
        st.link_button("Open the projector view", "projector", icon=":material/present_to_all:")
    show_attempt()


def command(label: str, action: Callable[[], None], **style: Any) -> None:
    """Not a callback, which would miss a choice that was made just before the click."""
    if st.button(label, **style):
        attempt(action)
        st.rerun()


def project_button(room: Room, what: str, label: str = "Project this") -> None:
    is_shown = room.rules.projected == what
    st.button(
        "On the projector" if is_shown else label,
        f"project {what}",
        icon=":material/present_to_all:",
        disabled=is_shown,
        on_click=attempting(lambda: room.change(projected=what)),
    )


def board_section(room: Room) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        places = DESTINATIONS | _lesson_names("Lesson ")
        place = choose("Send everyone to", places, "destination", label_visibility="collapsed")
        page, lesson = (place, "") if place in DESTINATIONS else ("learn", place)
        command("Send everyone there", lambda: room.send_everyone(page, lesson))
        project_button(room, "board")
    _board(room, "board")


def handout_section(room: Room) -> None:
    rules, offered = room.rules, _settings_to_hand_out()
    with st.container(width=720):
        locks = "everything" if len(rules.locked) == len(SETTINGS) else _labels(rules.locked)
        show_text(f"The class has {_described(rules.settings)}", f"Locked: {locks or 'nothing'}.")
        chosen = offered[choose("Settings", {name: name for name in offered}, "handout")]
        show_text("", f"That is {_described(chosen)}. For others, set up your own Train page.")
        locked = list(SETTINGS)
        has_all, key = len(rules.locked) == len(SETTINGS), f"locks {rules.locked}"
        if not st.checkbox("Lock every setting", has_all, key=f"all {key}"):
            names = {n: setting.label for n, setting in SETTINGS.items() if applies_to(chosen, n)}
            first = [] if has_all else rules.locked
            locked = choose_several("Or lock these", names, key, first, placeholder="None")
        command("Hand out", lambda: room.hand_out(chosen, locked), type="primary")
        st.caption(
            "Everyone is taken to these settings. To lift a lock, take it out and hand out again."
        )


def pool_section(room: Room) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        names = dict(zip(pool.SETTINGS, ("learning rate", "width"), strict=True))
        for setting, name in names.items():
            st.button(
                f"Give each a different {name}", on_click=attempting(room.start_pool, setting)
            )
        if room.rules.is_pooling:
            end = attempting(lambda: room.change(is_pooling=False))
            st.button("End the experiment", on_click=end)
        project_button(room, "pool")
    _board(room, "pool")


def guesses_section(room: Room) -> None:
    lessons = load_lessons()[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        state["tallied"] = (
            room.rules.tallied if room.rules.tallied in lessons else next(iter(lessons))
        )
        change = attempting(lambda: room.change(tallied=state["tallied"]))
        chosen = choose(
            "Lesson", _lesson_names(""), "tallied", label_visibility="collapsed", on_change=change
        )
        command("Send everyone there", lambda: room.send_everyone("learn", chosen))
        project_button(room, "guesses")
    _board(room, "guesses")


def handwriting_section(room: Room) -> None:
    lab = session.lab()
    others = {run.id for run in lab.runs(LOCAL_OWNER) if not run.plan.settings.has_digits}
    names = {i: name for i, name in reader_names(lab, LOCAL_OWNER).items() if i not in others}
    with st.container(horizontal=True, vertical_alignment="center"):
        state["class-reader"] = (
            room.rules.reader if room.rules.reader in names else next(iter(names))
        )
        change = attempting(lambda: room.change(reader=state["class-reader"]))
        choose("Network", names, "class-reader", label_visibility="collapsed", on_change=change)
        st.button("Ask everyone to draw", on_click=attempting(room.send_everyone, "handwriting"))
        project_button(room, "wall")
    live_view("wall", is_console=True)


def _board(room: Room, show: str) -> None:
    if tapped := live_view("board", key=f"board-{show}", show=show):
        attempting(lambda: room.change(projected="run", projected_run=list(map(str, tapped))))()
        st.toast("That run is on the projector.", icon=":material/present_to_all:")


def _lesson_names(prefix: str) -> dict[str, str]:
    lessons = enumerate(load_lessons()[0].values(), start=1)
    return {lesson.id: f"{prefix}{number}. {lesson.title}" for number, lesson in lessons}


def _settings_to_hand_out() -> dict[str, Settings]:
    own = {
        f"As on my {c.page.title()} page": state.get(c.key("valid")) for c in (TRAIN, PLAYGROUND)
    }
    presets = {
        PRESETS[n].label: PRESETS[n].settings for n in ("quick", "default", "tiny", "playground")
    }
    return {name: settings for name, settings in own.items() if settings} | presets


def _labels(names: list[str]) -> str:
    return ", ".join(SETTINGS[name].label for name in names)


def _described(settings: Settings) -> str:
    preset = PRESETS[nearest_preset(settings)]
    changed = [
        f"{SETTINGS[name].label}: {wording.value(settings, name, LOCAL_OWNER)}"
        for name in differences(preset.settings, settings)
    ]
    return ", ".join([preset.label] * (settings.has_digits or settings.has_points) + changed)
