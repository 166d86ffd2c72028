"""The settings' widgets, kept in step with the page's address."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from mlp.data.library import check_owner, stored_data
from mlp.errors import LabError
from mlp.runs.run import Run
from mlp.training.kinds import Choice, Number, Several, Switch
from mlp.training.presets import (
    PRESET,
    PRESETS,
    adjust,
    link_to,
    moved_to,
    nearest_preset,
    preset_settings,
    rate_notice,
    takes_presets,
)
from mlp.training.settings import (
    BUILT_IN_DATA,
    POINT_DATA,
    SETTINGS,
    Settings,
    applies_to,
    data_name,
)
from mlp.ui import session
from mlp.ui.components import attempt, show_problem
from mlp.ui.pickers import choose
from mlp.ui.rewind import starting_point

TYPED = ("hidden", "lr")

state = st.session_state


@dataclass(frozen=True)
class Controls:
    """One page's settings. They live in the session's state, under keys that start with `page`."""

    page: str
    presets: Sequence[str]
    data: Mapping[str, str]
    front: Sequence[str]
    folded: Mapping[str, Sequence[str]]

    def draw(self) -> Settings | None:
        """Returns the settings, or None while one is invalid."""
        self._follow_address()
        self._hold_locks()
        with st.container(key="settings", horizontal=True, vertical_alignment="bottom"):
            front = self._front()
            for name in front:
                self._widget(name)
            with st.popover("More settings", icon=":material/tune:", key="more"):
                for tab, names in zip(
                    st.tabs(list(self.folded)), self.folded.values(), strict=True
                ):
                    with tab:
                        for name in names:
                            if name not in front and applies_to(self._suited(), name):
                                self._widget(name)

        if notice := state.pop("notice", None):
            st.toast(notice, icon=":material/info:", duration="long")
        if locks := self._locks():
            st.caption(_lock_note(list(locks), self.key), width="content")
        for problem in state.get(self.key("link problems"), ()):
            show_problem(f"Part of this link was left out. {problem}")
        try:
            settings = self.chosen()
        except LabError as error:
            show_problem(str(error))
            return None
        state[self.key("valid")] = settings
        state.address = link_to(settings, state[self.key("preset")])
        if st.query_params.to_dict() != state.address:
            st.query_params.from_dict(state.address)
        return settings

    def key(self, name: str) -> str:
        return f"{self.page}-{name}"

    def chosen(self) -> Settings:
        return Settings(**{name: state[self.key(name)] for name in SETTINGS})

    def latest_run(self) -> Run | None:
        return session.lab().latest(session.owner(), self.page)

    def _locks(self) -> Mapping[str, object]:
        return session.allowance().locks(preset_settings(self.presets[0]))

    def _hold_locks(self) -> None:
        """The lab would refuse anything else. This only spares students the refusal."""
        given, locks = session.allowance().given, self._locks()
        if given and "data" in locks and state[self.key("data")] != given.data:
            self._show(given)
        for name, value in locks.items():
            state[self.key(name)] = given.text(name) if given and name in TYPED else value

    def _suited(self) -> Settings:
        """Valid settings for the chosen data, even while one of those on the page is not."""
        return moved_to(preset_settings(self.presets[0]), state[self.key("data")])

    def _front(self) -> Sequence[str]:
        """The data is named up front once it has been other than MNIST, which presets suit."""
        suited = self._suited()
        state["used other data"] = state.get("used other data") or not (
            suited.has_points or suited.has_digits
        )
        if suited.has_points or not state["used other data"]:
            return self.front
        return ["data", *(name for name in self.front if name != "preset" or takes_presets(suited))]

    def _follow_address(self) -> None:
        link = st.query_params.to_dict()
        if link and link != state.get("address"):
            state.address = link
            self._show_link(link)
        elif self.key("preset") not in state:
            run = self.latest_run()
            first, given = preset_settings(self.presets[0]), session.allowance().given
            if given and given.has_points == first.has_points:
                first = given
            settings = replace(run.plan.settings, lr=run.lr) if run else first
            state[self.key("preset")] = nearest_preset(settings)
            self._show(settings)

    def _show_link(self, link: Mapping[str, str]) -> None:
        """Take what is valid in a link, and say what is not."""
        changes, preset, problems = {}, self.presets[0], []
        for name, value in link.items():
            try:
                if name == "preset":
                    preset = replace(PRESET, kind=self._options(name)).read(name, value)
                    continue
                if name == "data":
                    check_owner(session.owner(), value)
                    replace(SETTINGS[name], kind=self._options(name)).read(name, value)
                adjust(preset_settings(self.presets[0]), {name: value})
                changes[name] = value
            except LabError as error:
                problems.append(str(error))
        state[self.key("preset")], state[self.key("link problems")] = preset, problems
        if not attempt(lambda: self._show_adjusted(preset_settings(preset), changes)):
            self._show(preset_settings(preset))  # together, they make too large a network

    def _show_adjusted(self, base: Settings, changes: Mapping[str, Any]) -> None:
        settings = adjust(base, changes)
        state.notice = rate_notice(base, settings, changes)
        self._show(settings)

    def _show(self, settings: Settings) -> None:
        for name in SETTINGS:
            state[self.key(name)] = (
                settings.text(name) if name in TYPED else getattr(settings, name)
            )

    def _changed(self, name: str) -> None:
        state[self.key("link problems")], value = [], state[self.key(name)]
        with suppress(LabError):  # the page is about to show it
            if name == "preset":
                self._show(moved_to(preset_settings(value), state[self.key("data")]))
                return
            if name == "data" and value not in POINT_DATA:
                self._show(moved := moved_to(state.get(self.key("valid"), Settings()), value))
                state[self.key("preset")] = nearest_preset(moved)
            if name in ("optimiser", "batch_size"):
                before = getattr(state[self.key("valid")], name)
                self._show_adjusted(replace(self.chosen(), **{name: before}), {name: value})
            run, settings = self.latest_run(), self.chosen()
            if starting_point(self.page):
                return  # the change is for the branch
            if run and run.is_active and has_settings(run, replace(settings, lr=run.lr)):
                run.change_rate(settings.lr)

    def _options(self, name: str) -> Any:
        if name == "preset":
            return Choice({preset: PRESETS[preset].label for preset in self.presets})
        if name != "data":
            return SETTINGS[name].kind
        own = [] if self.page == "playground" else stored_data(session.owner())
        labels = {**self.data, **{entry.id: entry.name for entry in own}}
        chosen = state.get(self.key("data"), next(iter(labels)))
        return Choice(labels | {chosen: data_name(chosen, session.owner())})

    def _widget(self, name: str) -> None:
        setting, kind = PRESET if name == "preset" else SETTINGS[name], self._options(name)
        label, locks = setting.label, self._locks()
        common: dict[str, Any] = {
            "key": self.key(name),
            "help": setting.help,
            "on_change": lambda: self._changed(name),
            "persist_state": "session",
            "disabled": name in locks or (name == "preset" and len(locks) == len(SETTINGS)),
        }
        if name in TYPED:
            st.text_input(label, autocomplete="off", **common)
        elif isinstance(kind, Choice):
            del common["persist_state"]
            choose(label, kind.labels, **common)
        elif isinstance(kind, Several):
            common |= {"options": list(kind.labels), "format_func": kind.labels.get}
            st.pills(label, selection_mode="multi", **common)
        elif isinstance(kind, Switch):
            st.toggle(label, **common)
        elif isinstance(kind, Number):
            # No limits here: the widget would keep its old value, and Train would quietly use that.
            step = int(kind.step) if kind.whole else float(kind.step)
            st.number_input(label, step=step, format="%d" if kind.whole else "%g", **common)


def _lock_note(names: Sequence[str], key: Callable[[str], str]) -> str:
    if len(names) == len(SETTINGS):
        yours = f"hidden layers **{state[key('hidden')]}**, rate **{state[key('lr')]}**"
        return f":material/lock: Your teacher has chosen your settings: {yours}. Press Train."
    return f":material/lock: Locked by your teacher: {', '.join(SETTINGS[n].label for n in names)}."


def has_settings(run: Run, settings: Settings) -> bool:
    """Whether these are the run's own, with its rate as it is now."""
    return replace(run.plan.settings, lr=run.lr) == settings


_SHARED = {
    "Descent": ("optimiser", "schedule", "batch_size", "shuffle"),
    "Stopping": ("epochs", "target_accuracy", "patience"),
    "Start": ("init", "init_scale", "seed", "zero_output"),
    "Overfitting": ("l1", "l2", "dropout", "label_smoothing"),
}
_PICTURES = ("data", "train_size", "styles", "augmentation", "elastic", "input_divisor", "centre")

TRAIN = Controls(
    "train",
    presets=[name for name, preset in PRESETS.items() if not preset.settings.has_points],
    data=BUILT_IN_DATA,
    front=("preset", "hidden", "activation", "lr"),
    folded=_SHARED | {"Data": _PICTURES, "Machine": ("device", "precision", "threads")},
)
PLAYGROUND = Controls(
    "playground",
    presets=["playground"],
    data=POINT_DATA,
    front=("data", "hidden", "activation", "lr", "extra_inputs"),
    folded={"Points": ("noise", "train_share"), **_SHARED},
)
