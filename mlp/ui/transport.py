"""The buttons that start, pause and step a run, and its pace."""

from collections.abc import Callable

import streamlit as st

from mlp.data.dataset import Kind
from mlp.errors import LabError
from mlp.runs.pace import DEFAULT_PACE, PACES
from mlp.runs.run import Run, Status
from mlp.training.presets import MNISTS
from mlp.training.settings import Settings
from mlp.ui import rewind, session
from mlp.ui.components import attempt, show_attempt
from mlp.ui.controls import Controls, has_settings

state = st.session_state


def transport_controls(controls: Controls, settings: Settings | None, run: Run | None) -> None:
    active = run if run and run.is_active else None
    training = active is not None and active.status is Status.TRAINING
    state.pace = active.label.pace if active else state.get("pace", DEFAULT_PACE)
    point = rewind.starting_point(controls.page)
    if point and settings and settings.data != point.run.plan.settings.data:
        rewind.forget_rewind()  # its weights mean nothing for the data now chosen
        point = None

    def button(
        label: str, icon: str, command: Callable[[Run], None], on: bool, starts: bool = False
    ) -> None:
        args = controls, command, starts
        st.button(label, icon, None, _command, args, icon=f":material/{icon}:", disabled=not on)

    with st.container(key="transport", horizontal=True, vertical_alignment="center"):
        play = ":material/play_arrow:"
        verb = "Train" if point is None else "Go on" if point.step is None else "Branch"
        st.button(verb, "start", type="primary", icon=play, on_click=_train, args=(controls,))
        if active and not training:
            button("Resume", "resume", Run.resume, on=True)
        else:
            button("Pause", "pause", Run.pause, on=training)
        button("One step", "step", Run.one_step, on=True, starts=True)
        button("One epoch", "skip_next", Run.one_epoch, on=True, starts=True)
        button("Stop", "stop", Run.stop, on=bool(active))
        st.button(
            "Rewind",
            "rewind-button",
            icon=":material/history:",
            on_click=rewind.rewind_to,
            args=(run,),
            disabled=not rewind.can_rewind(run),
        )
        st.segmented_control(
            "Pace",
            list(PACES),
            format_func=lambda name: PACES[name].label,
            required=True,
            key="pace",
            persist_state="session",
            on_change=_command,
            args=(controls, lambda run: run.set_pace(state.pace)),
            kwargs={"keeps_rewind": True},
            help="How fast the run may go; Ease in starts slowly, where most learning happens.",
        )
        if point is None and run and settings:
            _next_step(run, settings)
    if point:
        rewind.rewind_banner(point)
    show_attempt()


def _next_step(run: Run, settings: Settings) -> None:
    if not has_settings(run, settings):
        st.caption("Press Train to use the new settings.", width="content")
    elif not run.is_kept and not run.is_active:
        st.button("Save this run", icon=":material/save:", on_click=run.keep)
    elif run.accuracy is not None and settings.kind is Kind.DRAWINGS:
        label = "Now draw a digit for it" if settings.has_digits else "Now draw for it"
        st.page_link("pages/draw.py", label=label, icon=":material/draw:")
    elif run.accuracy is not None and run.label.page == "train" and settings.data not in MNISTS:
        st.page_link("pages/predict.py", label="Now predict with it", icon=":material/edit_note:")


def _command(
    controls: Controls,
    command: Callable[[Run], None],
    starts: bool = False,
    keeps_rewind: bool = False,
) -> None:
    """With `starts`, a paused run is begun if there is none to command."""
    run = controls.latest_run()
    if starts and not (run and run.is_active):
        _train(controls, paused=True)
        run = controls.latest_run()
    if run and run.is_active:
        if not keeps_rewind:
            rewind.forget_rewind()
        attempt(lambda: command(run))


def _train(controls: Controls, paused: bool = False) -> None:
    try:
        settings = controls.chosen()
    except LabError:
        return  # the controls show why
    lab, point = session.lab(), rewind.starting_point(controls.page)
    if point is None:
        attempt(lambda: lab.start(session.owner(), settings, state.pace, paused, controls.page))
    elif attempt(lambda: lab.start_from(*point, settings, state.pace, paused)):
        rewind.forget_rewind()
