"""The buttons that start, pause and step a run, and its pace."""

from collections.abc import Callable

import streamlit as st

from mlp.errors import LabError
from mlp.runs.pace import DEFAULT_PACE, PACES
from mlp.runs.run import Run, Status
from mlp.training.settings import Settings
from mlp.ui import session
from mlp.ui.components import show_problem
from mlp.ui.controls import chosen_settings, is_running

state = st.session_state


def transport_controls(settings: Settings | None, run: Run | None) -> None:
    active = run if run and run.is_active else None
    training = active is not None and active.status is Status.TRAINING
    state.pace = active.pace if active else state.get("pace", DEFAULT_PACE)

    with st.container(key="transport", horizontal=True, vertical_alignment="center"):
        st.button("Train", "start", type="primary", icon=":material/play_arrow:", on_click=_train)
        if active and not training:
            _button("Resume", "resume", Run.resume)
        else:
            _button("Pause", "pause", Run.pause, disabled=not training)
        _button("One step", "step", Run.one_step, starts=True)
        _button("One epoch", "skip_next", Run.one_epoch, starts=True)
        _button("Stop", "stop", Run.stop, disabled=not active)
        st.segmented_control(
            "Pace",
            list(PACES),
            format_func=lambda name: PACES[name].label,
            required=True,
            key="pace",
            persist_state="session",
            on_change=_command,
            args=(lambda run: run.set_pace(state.pace),),
            help="How fast the run may go; Ease in starts slowly, where most learning happens.",
        )
        if run and settings and not is_running(run, settings):
            st.caption("Press Train to use the new settings.", width="content")
        elif run and run.progress and run.progress.test:
            st.page_link("pages/draw.py", label="Now draw a digit for it", icon=":material/draw:")
    if problem := state.pop("start_problem", None):
        show_problem(problem)


def _button(
    label: str,
    icon: str,
    command: Callable[[Run], None],
    disabled: bool = False,
    starts: bool = False,
) -> None:
    st.button(
        label,
        key=icon,
        icon=f":material/{icon}:",
        on_click=_command,
        args=(command, starts),
        disabled=disabled,
    )


def _command(command: Callable[[Run], None], starts: bool = False) -> None:
    """With `starts`, a paused run is begun if there is none to command."""
    run = session.lab().latest(session.owner())
    if starts and not (run and run.is_active):
        _train(paused=True)
        run = session.lab().latest(session.owner())
    if run and run.is_active:
        command(run)


def _train(paused: bool = False) -> None:
    try:
        settings = chosen_settings()
    except LabError:
        return  # the controls show why
    try:
        session.lab().start(session.owner(), settings, state.pace, paused)
    except LabError as error:
        state.start_problem = str(error)
