"""The buttons that start, pause and step a run, and its pace."""

from collections.abc import Callable

import streamlit as st

from mlp.errors import LabError
from mlp.runs.pace import DEFAULT_PACE, PACES
from mlp.runs.run import Run, Status
from mlp.training.settings import Settings
from mlp.ui import session
from mlp.ui.components import show_problem
from mlp.ui.controls import Controls, has_settings

state = st.session_state


def transport_controls(controls: Controls, settings: Settings | None, run: Run | None) -> None:
    active = run if run and run.is_active else None
    training = active is not None and active.status is Status.TRAINING
    state.pace = active.pace if active else state.get("pace", DEFAULT_PACE)

    def button(
        label: str, icon: str, command: Callable[[Run], None], on: bool, starts: bool = False
    ) -> None:
        args = controls, command, starts
        st.button(label, icon, None, _command, args, icon=f":material/{icon}:", disabled=not on)

    with st.container(key="transport", horizontal=True, vertical_alignment="center"):
        play = ":material/play_arrow:"
        st.button("Train", "start", type="primary", icon=play, on_click=_train, args=(controls,))
        if active and not training:
            button("Resume", "resume", Run.resume, on=True)
        else:
            button("Pause", "pause", Run.pause, on=training)
        button("One step", "step", Run.one_step, on=True, starts=True)
        button("One epoch", "skip_next", Run.one_epoch, on=True, starts=True)
        button("Stop", "stop", Run.stop, on=bool(active))
        st.segmented_control(
            "Pace",
            list(PACES),
            format_func=lambda name: PACES[name].label,
            required=True,
            key="pace",
            persist_state="session",
            on_change=_command,
            args=(controls, lambda run: run.set_pace(state.pace)),
            help="How fast the run may go; Ease in starts slowly, where most learning happens.",
        )
        if run and settings and not has_settings(run, settings):
            st.caption("Press Train to use the new settings.", width="content")
        elif run and run.progress and run.progress.temperature:
            st.page_link("pages/draw.py", label="Now draw a digit for it", icon=":material/draw:")
    if problem := state.pop("start_problem", None):
        show_problem(problem)


def _command(controls: Controls, command: Callable[[Run], None], starts: bool = False) -> None:
    """With `starts`, a paused run is begun if there is none to command."""
    run = controls.latest_run()
    if starts and not (run and run.is_active):
        _train(controls, paused=True)
        run = controls.latest_run()
    if run and run.is_active:
        command(run)


def _train(controls: Controls, paused: bool = False) -> None:
    try:
        settings = controls.chosen()
    except LabError:
        return  # the controls show why
    try:
        session.lab().start(session.owner(), settings, state.pace, paused, controls.page)
    except LabError as error:
        state.start_problem = str(error)
