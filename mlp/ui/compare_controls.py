"""The Compare page's three ways of choosing what to compare."""

import math
from collections.abc import Callable
from typing import Any

import streamlit as st

from mlp.figures.comparisons import ACROSS, MEASURES
from mlp.runs.lab import Trial
from mlp.runs.luck import FEWEST_SEEDS
from mlp.runs.run import Run
from mlp.runs.sweeps import (
    FIXED,
    RUN,
    SEEDS,
    grid_trials,
    read_values,
    repeat_trials,
    start_sweep,
    sweeps_of,
)
from mlp.training.kinds import Choice, Number, Switch
from mlp.training.presets import PRESETS
from mlp.training.settings import SETTINGS, Settings
from mlp.ui import session, wording
from mlp.ui.compare_view import MOST_OVERLAID
from mlp.ui.components import attempt, show_attempt
from mlp.ui.pickers import choose, choose_several, distinct

NOTHING = "none"
SWEEPABLE = [name for name in SETTINGS if name not in (*FIXED, "device", "threads")]
SUGGESTED = {
    "hidden": "16 64 256 256,128",
    "batch_size": "32 128 512",
    "dropout": "0 0.2 0.5",
    "l1": "0 0.00001 0.0001",
    "l2": "0 0.0001 0.001 0.01",
    "label_smoothing": "0 0.1 0.3",
    "styles": "0 0.2 0.4",
    "train_size": "100 1000 10000 50000",
    "augmentation": "0 0.5 1 2",
    "elastic": "0 0.5 1 2",
    "seed": "0 1 2 3 4",
    "target_accuracy": "0.9 0.95 0.98",
    "patience": "0 500 2000",
}

Request = dict[str, Any]


def overlay_controls() -> Request:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        runs = _pick_runs(MOST_OVERLAID)
        kept: dict[str, Any] = {"required": True, "persist_state": "session"}
        measure = st.segmented_control(
            "Show", MEASURES, default="accuracy", format_func=str.capitalize, key="measure", **kept
        )
        across = st.segmented_control("Against", ACROSS, default="Epochs", key="across", **kept)
    return {"runs": [run.id for run in runs], "measure": measure, "across": across}


def sweep_controls() -> Request | None:
    bases = _bases()
    with st.container(horizontal=True, vertical_alignment="bottom", key="sweep-controls"):
        base = bases[choose("Start from", {name: name for name in bases}, "sweep-base")]
        labels = {name: SETTINGS[name].label for name in SWEEPABLE}
        first = choose("Vary", {"lr": labels["lr"]} | labels, "sweep-first")
        texts = {first: _values_input("Values", first, base)}
        others = {name: label for name, label in labels.items() if name != first}
        second = choose("And also", {NOTHING: "Nothing else"} | others, "sweep-second")
        if second != NOTHING:
            texts[second] = _values_input("Its values", second, base)
        seeds = _seeds_input("sweep-seeds", first=1, fewest=1)
        pressed = st.button("Start the sweep", type="primary", icon=":material/play_arrow:")
    if pressed:
        _start(lambda: grid_trials(base, {n: read_values(n, t) for n, t in texts.items()}, seeds))
    hint = "A sweep trains once for each value, and ranks the results by validation accuracy."
    return _choose_sweep(is_repeat=False, hint=hint)


def luck_controls() -> Request | None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        runs = _pick_runs(4, is_wanted=lambda run: run.plan.follows_settings)
        seeds = _seeds_input("luck-seeds", first=5, fewest=FEWEST_SEEDS)
        label = "Repeat with new seeds"
        pressed = st.button(label, type="primary", icon=":material/casino:", disabled=len(runs) < 2)
    if pressed:
        names = distinct({run.id: wording.short_name(run) for run in runs})
        _start(lambda: repeat_trials({names[run.id]: run for run in runs}, seeds))
    hint = (
        "The same settings score a little differently with each seed. Choose two runs, and each "
        "is trained again several times, to see whether one is really better. Branches and runs "
        "that were steered by hand are not offered, since their settings alone do not repeat them."
    )
    return _choose_sweep(is_repeat=True, hint=hint)


def _pick_runs(most: int, is_wanted: Callable[[Run], bool] = lambda run: True) -> list[Run]:
    """The latest two on the same data, until others are chosen."""
    everything = session.lab().runs(session.owner())[::-1]
    everything.sort(key=lambda run: run.label.is_in_sweep)
    runs = {run.id: run for run in everything if is_wanted(run) and not run.failure}
    own = [run for run in runs.values() if run.label.page == "train"]
    latest = [run.id for run in own if run.plan.settings.data == own[0].plan.settings.data][:2]
    chosen = choose_several(
        "Runs",
        {run_id: wording.run_name(run) for run_id, run in runs.items()},
        f"compared {most} {latest}",
        latest[::-1],
        max_selections=most,
        placeholder="Choose runs" if runs else "Train something first",
    )
    return [runs[run_id] for run_id in chosen]


def _bases() -> dict[str, Settings]:
    """The first is the default: `quick`, unless the latest run was on other data."""
    runs = session.lab().runs(session.owner(), "train")[:-21:-1]
    names = distinct({run.id: wording.run_name(run) for run in runs})
    recent = {names[run.id]: run.plan.settings for run in runs}
    presets = {f"Preset: {PRESETS[n].label}": PRESETS[n].settings for n in ("quick", *PRESETS)}
    return recent | presets if runs and not runs[0].plan.settings.has_digits else presets | recent


def _values_input(label: str, name: str, base: Settings) -> str:
    kind, now = SETTINGS[name].kind, getattr(base, name)
    if name in SUGGESTED:
        suggested = SUGGESTED[name]
    elif isinstance(kind, Number):
        middle = round(2 * math.log10(now or 1))
        rounded = [float(f"{10 ** (n / 2):.1g}") for n in range(middle - 2, middle + 3)]  # 1, 3, 10
        usable = (v for v in rounded if kind.low <= v <= kind.high and (v >= 1 or not kind.whole))
        suggested = " ".join(map(kind.write, usable))
    else:
        suggested = "on off" if isinstance(kind, Switch) else ""
        suggested = " ".join(kind.labels) if isinstance(kind, Choice) else suggested
    about = f"With spaces between them. Each is {kind.allowed}."
    key = f"sweep-values {name} {suggested}"
    return st.text_input(label, suggested, key=key, help=about, persist_state="session")


def _seeds_input(key: str, first: int, fewest: int) -> int:
    options = [count for count in (1, 3, 5, 10, 20) if count >= fewest]
    return st.selectbox(
        SEEDS.label,
        options,
        options.index(first),
        key=key,
        help=SEEDS.help,
        filter_mode=None,
        width=90,
    )


def _start(trials: Callable[[], list[Trial]]) -> None:
    attempt(lambda: start_sweep(session.lab(), session.owner(), trials()))
    show_attempt()


def _choose_sweep(is_repeat: bool, hint: str) -> Request | None:
    everything = sweeps_of(session.lab(), session.owner())
    sweeps = {sweep.id: sweep for sweep in everything if (RUN in sweep.axes) == is_repeat}
    if not sweeps:
        st.info(hint)
        return None
    with st.container(horizontal=True, vertical_alignment="bottom", key="sweep-choice"):
        names = {name: wording.sweep_name(sweep) for name, sweep in sweeps.items()}
        chosen = sweeps[choose("Results of", names, f"sweep {next(iter(sweeps))}")]
        if chosen.is_active:
            about = "The runs that have finished are kept."
            st.button("Cancel", help=about, on_click=chosen.cancel, args=(session.lab(),))
    return {"sweep": chosen.id}
