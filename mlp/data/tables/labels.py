"""Reads the label column as classes."""

import re

import numpy as np
import pyarrow.compute as pc

from mlp.data.splitting import FEWEST_OF_A_CLASS, MOST_CLASSES
from mlp.data.tables.categories import GAP, Categories, every_category, without_gaps
from mlp.data.tables.numbers import written_number
from mlp.data.tables.spelling import ALWAYS_GAPS, GAPS, PLAIN_NUMBER, key_of, tidied
from mlp.data.tables.table import Cells, sample_of
from mlp.data.tables.wording import counted, listed, quoted
from mlp.errors import LabError

MOST_FRACTIONS = 12  # enough for ratings in halves
MOST_WHOLE_SCORES = 20


def read_labels(cells: Cells, name: str) -> tuple[Categories, list[str]]:
    """The classes in order, and notes."""
    different = pc.count_distinct(cells).as_py()
    if different > 20 * MOST_CLASSES:  # too many to be spellings, and slow to look through
        _refuse(name, different, _are_numbers(sample_of(cells, 100).to_pylist(), share=0.5))
    written = every_category(cells)
    found = without_gaps(written, keep=_named_like_gaps(written))
    if not found.names:
        raise LabError(f"The label column, {quoted(name)}, is empty.")
    numeric = _are_numbers(found.names, share=0.9)
    if len(found.names) > MOST_CLASSES or (numeric and _is_continuous(found)):
        _refuse(name, len(found.names), numeric)
    classes = found.only(sorted(map(_shown, found.names), key=_order))
    return classes, _notes(cells, written, classes)


def _are_numbers(texts: tuple[str, ...], share: float) -> bool:
    return sum(written_number(text) is not None for text in texts) >= share * len(texts)


def _refuse(name: str, different: int, numeric: bool) -> None:
    start = f"The label column, {quoted(name)}, has {different:,} different"
    if numeric:
        raise LabError(
            f"{start} numbers, so it is continuous rather than a set of classes; choose another, "
            "or group its values into ranges."
        )
    raise LabError(f"{start} values, and the limit is {MOST_CLASSES} classes.")


def _named_like_gaps(written: Categories) -> list[str]:
    """Among words, `NA` is a class if it is about as common as the others."""
    counts = dict(zip(written.names, written.counts().tolist(), strict=True))
    real = tuple(name for name in counts if key_of(name) not in GAPS)
    if _are_numbers(real, share=1):
        return []
    usual = np.median([counts[name] for name in real])
    fewest = max(FEWEST_OF_A_CLASS, min(usual / 3, len(written.codes) / 10))
    return [n for n in counts if key_of(n) in GAPS - ALWAYS_GAPS and counts[n] >= fewest]


def _is_continuous(found: Categories) -> bool:
    numbers = filter(None, map(written_number, found.names))
    values = np.array([min(number.values.values()) for number in numbers])
    counts = found.counts()
    mostly_alone = len(values) > max(counts.sum() / 2, 5)
    if (values != values.round()).any():
        return bool(len(values) > MOST_FRACTIONS or mostly_alone)
    numbered = values.min() in (0, 1) and values.max() <= len(values)
    scattered = len(values) > MOST_WHOLE_SCORES and counts.min() < FEWEST_OF_A_CLASS
    return bool(mostly_alone or (scattered and not numbered))


def _shown(name: str) -> str:
    """1.0 as 1, but 007 as it is."""
    return key_of(name) if PLAIN_NUMBER.fullmatch(name.lower()) and not name.isdigit() else name


def _order(name: str) -> tuple[float, str]:
    key = key_of(name)
    if number := written_number(key):
        return max(number.values.values()), key
    return np.inf, re.sub(r"\d+", lambda digits: digits[0].zfill(20), key)


def _notes(cells: Cells, written: Categories, classes: Categories) -> list[str]:
    notes = []
    if (missing := classes.codes == GAP).any():
        marks = [written.names[code] for code in np.unique(written.codes[missing])]
        how = f" (written {listed([*filter(None, marks)])})" if any(marks) else ""
        notes.append(f"Left out {counted(int(missing.sum()), 'row')} with no label{how}.")
    if doubtful := [name for name in classes.names if key_of(name) in GAPS]:
        notes.append(f"Took {listed(doubtful)} for a class; empty those cells if it means unknown.")
    words = {key_of(name) for name in classes.names if not written_number(name)}
    spellings = dict.fromkeys(map(tidied, cells.unique().to_pylist()))
    if others := [s for s in spellings if key_of(s) in words and s not in classes.names]:
        notes.append(f"Took {listed(others, most=5)} for another spelling of a class.")
    counts = zip(classes.names, classes.counts(), strict=True)
    if rare := [name for name, count in counts if count < FEWEST_OF_A_CLASS]:
        notes.append(f"Too rare to be tested, so only trained on: {listed(rare, most=5)}.")
    return notes
