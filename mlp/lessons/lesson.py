"""A lesson, and its TOML file. docs/lessons.md describes the format."""

import inspect
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from mlp.errors import LabError
from mlp.lessons.measures import MEASURES, PLACEHOLDER, Claim, Results
from mlp.network import activations, initialisation, optimisers, propagation
from mlp.training.evaluation import Score
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.presets import adjust, preset_settings
from mlp.training.settings import Settings

VERSION = 1
MOST_BYTES = 1_000_000
MOST_RUNS = 8
EXPLORERS = (
    *("model", "bends", "activations", "softmax"),
    *("descent", "backpropagation", "initialisation", "shuffle"),
)
SOURCES = {
    name: function
    for module in (activations, initialisation, optimisers, propagation)
    for name, function in inspect.getmembers(module, inspect.isfunction)
}

T = TypeVar("T")


class Maths(NamedTuple):
    formula: str
    functions: list[str]

    @property
    def source(self) -> str:
        return "\n\n".join(inspect.getsource(SOURCES[name]) for name in self.functions)


class Trial(NamedTuple):
    label: str
    settings: Settings


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    title: str
    text: str
    explorer: str
    maths: list[Maths]
    question: str
    choices: list[str]
    answer: str
    trials: dict[str, Trial]
    chart: str
    columns: list[str]
    claims: list[Claim]
    explanation: str
    try_next: Settings

    @property
    def measured(self) -> set[tuple[str, str]]:
        terms = [term for claim in self.claims for term in (claim.left, claim.right)]
        return {
            *((run, measure) for run in self.trials for measure in self.columns),
            *PLACEHOLDER.findall(self.explanation),
            *(term.measured for term in terms if term.measured),
        }

    def measure(self, models: Mapping[str, Model]) -> Results:
        return {(run, name): MEASURES[name].of(models[run]) for run, name in self.measured}


class _Table:
    """Takes typed values out of a TOML table, and complains of any that are left."""

    def __init__(self, values: Any, place: str) -> None:
        if not isinstance(values, dict):
            raise LabError(f"{place.rstrip('.')} must be a table.")
        self.rest, self._place = dict(values), place

    def take(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.rest.pop(key, default)
        if not isinstance(value, kind):
            what = {str: "text", int: "a whole number", list: "a list", dict: "a table"}[kind]
            problem = "is missing" if value is None else f"must be {what}"
            raise LabError(f"{self._place}{key} {problem}.")
        return value

    def texts(self, key: str, default: list[str] | None = None) -> list[str]:
        return [str(item) for item in self.take(key, list, default)]

    def table(self, key: str) -> "_Table":
        return _Table(self.take(key, dict), f"{self._place}{key}.")

    def finish(self) -> None:
        for key in self.rest:
            raise LabError(f"{self._place}{key} is not part of the format.")


def read_lesson(path: Path) -> Lesson:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise LabError(f"it is over the limit of {MOST_BYTES // 10**6} MB.")
        return _parse(path.stem, _Table(tomllib.loads(path.read_text("utf-8-sig")), ""))
    except UnicodeDecodeError:
        raise LabError(f"{path.name}: it must be saved as UTF-8.") from None
    except (LabError, OSError, tomllib.TOMLDecodeError) as error:
        raise LabError(f"{path.name}: {error}") from None


def _parse(name: str, file: _Table) -> Lesson:
    if file.take("version", int) != VERSION:
        raise LabError(f"this MLP Lab reads lessons of version {VERSION}.")
    guess, experiment, result = (file.table(key) for key in ("guess", "experiment", "result"))
    choices, answer = guess.texts("choices"), guess.take("answer", str)
    _check_known("guess.answer", [answer], choices)

    base = preset_settings(experiment.take("preset", str, "quick"))
    base = adjust(base, experiment.take("settings", dict, {}))
    trials = {key: _trial(key, base, run) for key, run in experiment.take("runs", dict).items()}
    if not 1 <= len(trials) <= MOST_RUNS or len({t.label for t in trials.values()}) < len(trials):
        raise LabError(f"experiment.runs must hold 1 to {MOST_RUNS} runs with different labels.")
    next_changes = result.take("try_next", dict, {})
    next_base = preset_settings(next_changes.pop("preset")) if "preset" in next_changes else base

    lesson = Lesson(
        id=name,
        title=file.take("title", str),
        text=file.take("text", str),
        explorer=file.take("explorer", str, ""),
        maths=[_maths(_Table(each, "maths.")) for each in file.take("maths", list, [])],
        question=guess.take("question", str),
        choices=choices,
        answer=answer,
        trials=trials,
        chart=experiment.take("chart", str, "accuracy"),
        columns=experiment.texts("columns", ["accuracy", "loss"]),
        claims=[Claim.parse(text) for text in result.texts("claims", [])],
        explanation=result.take("text", str),
        try_next=adjust(next_base, next_changes),
    )
    for table in (file, guess, experiment, result):
        table.finish()
    _check_known("explorer", [lesson.explorer] if lesson.explorer else [], EXPLORERS)
    _check_known("experiment.chart", [lesson.chart], Score._fields)
    _check_known("a run's name", [run for run, _ in lesson.measured], trials)
    _check_known("a measure", [measure for _, measure in lesson.measured], MEASURES)
    return lesson


def _trial(key: str, base: Settings, values: Any) -> Trial:
    run = _Table(values, f"experiment.runs.{key}.")
    label = run.take("label", str, key)
    try:
        return Trial(label, Plan.start(adjust(base, run.rest)).settings)
    except LabError as error:
        raise LabError(f"in the run {key}: {error}") from None


def _maths(table: _Table) -> Maths:
    maths = Maths(table.take("formula", str), table.texts("source", []))
    table.finish()
    _check_known("maths.source", maths.functions, SOURCES)
    return maths


def _check_known(what: str, names: list[str], known: Any) -> None:
    for name in names:
        if name not in known:
            raise LabError(f"{what} must be one of {', '.join(known)}, not {name!r}.")
