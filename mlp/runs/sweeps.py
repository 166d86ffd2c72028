"""Sweeps: a run for every combination of some settings' values, perhaps with several seeds."""

import math
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean
from typing import NamedTuple

from mlp.errors import LabError
from mlp.runs.lab import Lab, Trial
from mlp.runs.run import Run
from mlp.training.kinds import Number, Setting, Widths
from mlp.training.presets import adjust, setting_named
from mlp.training.settings import SETTINGS, Settings

SEEDS = Setting("Seeds", Number(1, 20, whole=True), "How many times each is trained.")
MOST_VALUES = 20
MOST_SETTINGS = 2
# Scores on other data, or on another split of it, can't be ranked together.
FIXED = ("data", "points", "noise", "train_share", "extra_inputs")
RUN = "run"  # the one axis of a sweep that repeats chosen runs

Axes = Mapping[str, Sequence[str]]


def read_values(name: str, text: str) -> list[str]:
    """Apart by spaces or semicolons. Also by commas, unless those are inside the values."""
    setting = setting_named(name)
    text = text.strip(" ,;")
    if isinstance(setting.kind, Widths):  # 256,128 is one value, and "32, 64" is two
        words = re.split(r"\s*;\s*" if ";" in text else r",?\s+", text)
    else:  # the comma in 0,01 is a decimal point, unless commas are all that parts the values
        words = re.split(r"\s*;\s*|,?\s+" if re.search(r"[;\s]", text) else ",", text)
    values = list(dict.fromkeys(setting.kind.write(setting.read(name, w)) for w in words))
    if not 2 <= len(values) <= MOST_VALUES:
        raise LabError(
            f"Give 2 to {MOST_VALUES} different values of {setting.label} ({name}), "
            "with spaces between them."
        )
    return values


def grid_trials(base: Settings, axes: Axes, seeds: int = 1) -> list[Trial]:
    if not 1 <= len(axes) <= MOST_SETTINGS:
        raise LabError("A sweep varies one setting or two.")
    for name in axes.keys() & {*FIXED, *(["seed"] if seeds > 1 else [])}:
        raise LabError(f"{SETTINGS[name].label} ({name}) cannot be varied in this sweep.")
    places = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    return _seeded([(place, adjust(base, place)) for place in places], range(seeds))


def repeat_trials(named: Mapping[str, Run], seeds: int) -> list[Trial]:
    """With new seeds: the first ones may have been picked for having done well."""
    for name, run in named.items():
        if not run.plan.follows_settings:
            raise LabError(f"{name} was steered, or had a head start, so it can't be repeated.")
    if len({tuple(run.plan.settings.text(n) for n in FIXED[:-1]) for run in named.values()}) > 1:
        raise LabError("These runs learnt from different data, so their scores can't be compared.")
    last_seed = max(run.plan.settings.seed for run in named.values())
    trials = [({RUN: name}, replace(r.plan.settings, seed=last_seed)) for name, r in named.items()]
    return _seeded(trials, range(1, seeds + 1))


def start_sweep(lab: Lab, owner: str, trials: Sequence[Trial]) -> "Sweep":
    page = f"sweep {secrets.token_hex(4)}"
    return Sweep(page, tuple(lab.start_together(owner, page, trials)))


def sweeps_of(lab: Lab, owner: str) -> list["Sweep"]:
    """Newest first."""
    pages: dict[str, list[Run]] = {}
    for run in lab.runs(owner):
        if run.label.is_in_sweep:
            pages.setdefault(run.label.page, []).append(run)
    return [Sweep(page, tuple(runs)) for page, runs in reversed(pages.items())]


def place_name(place: Mapping[str, str]) -> str:
    return ", ".join(
        f"{SETTINGS[name].label}: {SETTINGS[name].shown(text)}" if name in SETTINGS else text
        for name, text in place.items()
    )


class Cell(NamedTuple):
    """The runs at one place in the grid, which differ only in their seed."""

    place: dict[str, str]
    runs: list[Run]

    @property
    def name(self) -> str:
        return place_name(self.place)

    @property
    def accuracies(self) -> list[float]:
        """On validation data, of those that have finished."""
        return [run.accuracy for run in self.runs if run.accuracy is not None]

    @property
    def diverged(self) -> int:
        return sum(run.has_diverged for run in self.runs)

    @property
    def accuracy(self) -> float | None:
        """The mean. None if any seed diverged, since the others alone would flatter it."""
        return fmean(self.accuracies) if self.accuracies and not self.diverged else None


@dataclass(frozen=True)
class Sweep:
    id: str
    runs: tuple[Run, ...]

    @property
    def axes(self) -> dict[str, list[str]]:
        places = [run.label.trial for run in self.runs]
        return {name: list(dict.fromkeys(place[name] for place in places)) for name in places[0]}

    @property
    def cells(self) -> list[Cell]:
        cells: dict[tuple[str, ...], Cell] = {}
        for run in self.runs:
            place = run.label.trial
            cells.setdefault(tuple(place.values()), Cell(place, [])).runs.append(run)
        return list(cells.values())

    @property
    def is_active(self) -> bool:
        return any(run.is_active for run in self.runs)

    @property
    def is_partial(self) -> bool:
        """Whether cancelling left some of its grid out, or some places with fewer seeds."""
        places = math.prod(len(values) for values in self.axes.values())
        return len(self.runs) < places * max(len(cell.runs) for cell in self.cells)

    @property
    def share_done(self) -> float:
        return fmean(run.step / run.plan.total_steps if run.is_active else 1 for run in self.runs)

    def ranking(self) -> list[Cell]:
        """Best first. The test set plays no part."""
        return sorted(self.cells, key=lambda c: math.inf if c.accuracy is None else -c.accuracy)

    def best_run(self) -> Run | None:
        """The first seed of the best setting."""
        best = self.ranking()[0]
        finished = (run for run in best.runs if run.accuracy is not None)
        return None if best.accuracy is None else next(finished)

    def cancel(self, lab: Lab) -> None:
        """What has finished stays. A half-trained run would be ranked unfairly."""
        lab.delete([run for run in self.runs if run.is_active])


def _seeded(trials: Sequence[Trial], offsets: range) -> list[Trial]:
    """Seed by seed, so that a first picture of the whole sweep comes early."""
    return [
        (place, replace(settings, seed=(settings.seed + offset) % 2**31))
        for offset in offsets
        for place, settings in trials
    ]
