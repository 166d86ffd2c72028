"""The settings' widgets, kept in step with the page's address."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from mlp.errors import LabError
from mlp.network.optimisers import OPTIMISERS
from mlp.runs.run import Run
from mlp.training.kinds import Choice, Number, Switch
from mlp.training.presets import (
    PRESET,
    adjust,
    describe_rate,
    differences,
    nearest_preset,
    preset_settings,
    rate_notice,
)
from mlp.training.settings import SETTINGS, Settings
from mlp.ui import session
from mlp.ui.components import show_problem

RATES = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 3, 10)
FOLDED = {
    "Descent": ("optimiser", "schedule", "batch_size", "shuffle"),
    "Stopping": ("epochs", "target_accuracy", "patience"),
    "Start": ("init", "init_scale", "seed", "zero_output"),
    "Overfitting": ("l1", "l2", "dropout", "label_smoothing"),
    "Data": ("train_size", "styles", "augmentation", "elastic", "input_divisor", "centre"),
    "Machine": ("device", "precision", "threads"),
}
AS_TEXT = ("hidden", "lr")

state = st.session_state


def settings_controls() -> Settings | None:
    """Draw the controls. Returns their settings, or None while one is invalid."""
    _follow_address()
    with st.container(key="settings", horizontal=True, vertical_alignment="bottom"):
        _choice("preset", PRESET.label, PRESET.kind, help=PRESET.help, on_change=_preset_chosen)
        for name in ("hidden", "activation", "lr"):
            _widget(name)
        with st.popover("More settings", icon=":material/tune:", key="more"):
            for tab, names in zip(st.tabs(list(FOLDED)), FOLDED.values(), strict=True):
                with tab:
                    for name in names:
                        _widget(name)

    if notice := state.pop("notice", None):
        st.toast(notice, icon=":material/info:", duration="long")
    for problem in state.link_problems:
        show_problem(f"Part of this link was left out. {problem}")
    try:
        settings = chosen_settings()
    except LabError as error:
        show_problem(str(error))
        return None
    state.address = {"preset": state.preset} | differences(preset_settings(state.preset), settings)
    if st.query_params.to_dict() != state.address:
        st.query_params.from_dict(state.address)
    return settings


def chosen_settings() -> Settings:
    return Settings(**{name: state[name] for name in SETTINGS})


def is_running(run: Run, settings: Settings) -> bool:
    """Whether these are the run's own settings, whatever has happened to the rate."""
    return replace(settings, lr=run.plan.settings.lr) == run.plan.settings


def _follow_address() -> None:
    link = st.query_params.to_dict()
    if link and link != state.get("address"):
        state.address = link
        _show_link(link)
    elif "preset" not in state:
        run = session.lab().latest(session.owner())
        settings = replace(run.plan.settings, lr=run.lr) if run else Settings()
        state.preset, state.link_problems = nearest_preset(settings), []
        _show(settings)


def _show_link(link: Mapping[str, str]) -> None:
    """Take what is valid in a link, and say what is not."""
    changes, state.preset, state.link_problems = {}, "default", []
    for name, value in link.items():
        try:
            if name == "preset":
                state.preset = PRESET.read(name, value)
            else:
                adjust(Settings(), {name: value})
                changes[name] = value
        except LabError as error:
            state.link_problems.append(str(error))
    base = preset_settings(state.preset)
    settings = adjust(base, changes)
    state.notice = rate_notice(base, settings, changes)
    _show(settings)


def _show(settings: Settings) -> None:
    for name in SETTINGS:
        state[name] = settings.text(name) if name in AS_TEXT else getattr(settings, name)


def _preset_chosen() -> None:
    state.link_problems = []
    _show(preset_settings(state.preset))


def _setting_changed(name: str) -> None:
    state.link_problems = []
    if name == "optimiser":
        state.lr = f"{OPTIMISERS[state.optimiser].suitable_rate:g}"
        state.notice = describe_rate(state.optimiser)
    elif name == "lr" and (run := session.lab().latest(session.owner())) and run.is_active:
        with suppress(LabError):  # the page is about to show it
            if is_running(run, settings := chosen_settings()):
                run.change_rate(settings.lr)


def _widget(name: str) -> None:
    setting = SETTINGS[name]
    kind, label = setting.kind, setting.label
    common: dict[str, Any] = {"help": setting.help, "on_change": lambda: _setting_changed(name)}
    if isinstance(kind, Choice):
        _choice(name, label, kind, **common)
        return
    common |= {"key": name, "persist_state": "session"}
    if name == "lr":
        rates = [f"{rate:g}" for rate in RATES]
        st.selectbox(label, rates, accept_new_options=True, filter_mode="prefix", **common)
    elif isinstance(kind, Switch):
        st.toggle(label, **common)
    elif isinstance(kind, Number):
        # No limits here: the widget would keep its old value, and Train would quietly use that.
        step = int(kind.step) if kind.whole else float(kind.step)
        st.number_input(label, step=step, format="%d" if kind.whole else "%g", **common)
    else:
        st.text_input(label, autocomplete="off", **common)


def _choice(name: str, label: str, kind: Any, **common: Any) -> None:
    st.selectbox(
        label,
        list(kind.labels),
        format_func=kind.labels.get,
        key=name,
        persist_state="session",
        filter_mode=None,  # so that a phone opens no keyboard
        **common,
    )
