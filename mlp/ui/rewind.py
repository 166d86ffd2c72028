"""Choosing where a new run starts: at a checkpoint of an earlier one, or from its last weights."""

from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from mlp.runs.run import Run
from mlp.training.presets import link_to
from mlp.ui import session, wording
from mlp.ui.components import open_settings, show_text

LAST_WEIGHTS = -1

state = st.session_state


class StartingPoint(NamedTuple):
    run: Run
    step: int | None  # None goes on from its last weights, as a whole new run


def rewind_to(run: Run) -> None:
    run.pause()
    state["rewound"] = run.id


def open_rewound(run: Run) -> None:
    """Go to the page that trains it, with its settings."""
    rewind_to(run)
    open_settings(link_to(replace(run.plan.settings, lr=run.lr)))


def forget_rewind() -> None:
    state.pop("rewound", None)


def starting_point(page: str) -> StartingPoint | None:
    run = session.lab().find(session.owner(), state.get("rewound"))
    if run is None or run.plan.settings.has_points != (page == "playground"):
        return None
    if not (moments := _moments(run)):
        return None
    step = state.get(_slider_key(run, moments), moments[-1])
    return StartingPoint(run, None if step == LAST_WEIGHTS else step)


def can_rewind(run: Run | None) -> bool:
    return run is not None and (run.is_active or bool(_moments(run)))


def rewind_banner(point: StartingPoint) -> None:
    run, moments = point.run, _moments(point.run)
    names = {step: _moment_name(run, step) for step in moments}
    with st.container(horizontal=True, vertical_alignment="center", border=True, key="rewind"):
        if point.step is None:
            advice = "Go on trains its last weights for the epochs above."
            advice += " Or slide back, to branch." * (len(moments) > 1)
        else:
            advice = "Change a setting above, then press Branch. Both curves are shown."
        show_text(f"Starting from {wording.short_name(run)}", advice)
        if len(moments) > 1:
            st.select_slider(
                "Checkpoint",
                moments,
                moments[-1],
                format_func=lambda step: names[step],
                key=_slider_key(run, moments),
                label_visibility="collapsed",
            )
        st.button("Cancel", on_click=forget_rewind)


def _moments(run: Run) -> list[int]:
    has_weights = not (run.is_active or run.has_diverged)
    return [] if run.failure else [*run.checkpoint_steps(), *[LAST_WEIGHTS] * has_weights]


def _slider_key(run: Run, moments: list[int]) -> str:
    return f"checkpoint {run.id} {moments[-1]}"


def _moment_name(run: Run, step: int) -> str:
    if step == LAST_WEIGHTS:
        return "The end"
    if step == 0:
        return "The start"
    return f"Epoch {step / run.plan.steps_per_epoch:.3g}, step {step:,}"
