"""Decides whether a column is numbers, categories, or nothing that a network should learn from."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlp.data.tables.categories import Categories, every_category, without_gaps
from mlp.data.tables.limits import MOST_CATEGORIES
from mlp.data.tables.numbers import Numbers, read_numbers, written_number
from mlp.data.tables.spelling import is_gap, words_of
from mlp.data.tables.table import Cells, Table, sample_of

FEW = 10  # different values

IDENTIFIER_WORDS = {"id", "uuid", "guid", "identifier", "编号", "序号", "学号"}
# These also name measurements, so they count only where hardly a value is repeated.
SERIAL_WORDS = {"no", "nr", "num", "number", "index", "idx", "row", "code", "key", "phone"}
DATE_WORDS = {"date", "datetime", "timestamp", "datum", "fecha", "dob", "日期"}
REMARK_WORDS = {"comment", "comments", "notes", "remark", "remarks", "description", "备注"}
MONTH = r"(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
DATE = re.compile(
    r"([a-z]{3,9},? )?"
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?(?P<mark>[-/.]) ?\d\d?(?P=mark) ?(\d\d){1,2}"
    rf"|(\d\d?(st|nd|rd|th|\.)?[- ]?)?{MONTH}[- ]?(\d\d?(st|nd|rd|th)?,? )?\d{{2,4}}"
    r"|(19|20)\d\d-[01]\d|\d\d?:\d\d[:\d.]*( ?[ap]m)?)([ t,]+\d\d?:\d\d.*)?"
)


class LeftOut(NamedTuple):
    reason: str


Role = Numbers | Categories | LeftOut


def role_of(table: Table, name: str) -> Role:
    cells = table.cells[name]
    filled = cells.filter(pc.not_equal(cells, ""))
    sample = [text for text in sample_of(filled, 200).to_pylist() if not is_gap(text)]
    if 2 * sum(bool(DATE.fullmatch(text.lower())) for text in sample[::4]) > len(sample[::4]):
        return LeftOut("dates or times")
    if 2 * sum(written_number(text) is not None for text in sample) >= len(sample):
        numbers = read_numbers(cells, table)
        known = numbers.values[~np.isnan(numbers.values)]
        if _are_numbers(known, numbers.unreadable):
            reason = _fault_of_numbers(known, name, table)
            return LeftOut(reason) if reason else numbers
    return _role_of_text(cells, sample, words_of(name))


def _are_numbers(known: NDArray[np.float64], unreadable: Cells) -> bool:
    """A few slips are gaps, but 2, 3, 4 and `5 or more` are categories."""
    slips = len(unreadable)
    if slips <= min(len(known), max(1, len(known) / 50)):
        return True
    return len(known) >= slips and len(np.unique(known)) > FEW


def _fault_of_numbers(known: NDArray[np.float64], name: str, table: Table) -> str | None:
    if not len(known):
        return "empty"
    low, high = known.min(), known.max()
    if low == high:
        return "always the same"
    words = words_of(name)
    # As days since 1900, as 20240131, or as seconds since 1970.
    if DATE_WORDS.intersection(words) and low > 10_000:
        return "dates or times"
    if (known != known.round()).any():
        return None
    different = len(np.unique(known))
    if _named_as_identifier(words, different, len(known)):
        return "an identifier"
    if different > FEW and _is_running(known, different):
        return "a running number"
    unnamed_first = name == table.names[0] and name.startswith(("column ", "Unnamed"))
    # Under a header, that is where pandas and R write the row's number.
    unnamed_serial = unnamed_first and (table.has_header or low >= 10_000)
    serial = unnamed_serial or bool(SERIAL_WORDS.intersection(words[-1:]))
    return "an identifier" if serial and different > max(FEW, 0.9 * len(known)) else None


def _named_as_identifier(words: list[str], different: int, rows: int) -> bool:
    """A `shop_id` with a few values is a fact about the row, not its name."""
    named = IDENTIFIER_WORDS.intersection(words[:1] + words[-1:])
    return bool(named) and different > min(2 * FEW, rows / 2)


def _is_running(known: NDArray[np.float64], different: int) -> bool:
    """It may start again in each class, or have been shuffled, or have lost some rows."""
    steps = np.diff(known)
    if max((steps == 1).mean(), (steps == -1).mean()) > 0.7:
        return True
    in_order = (steps > 0).all() or (steps < 0).all()
    room = 3 if in_order and different > 3 * FEW else 1.2
    return bool(different > 0.98 * len(known) and np.ptp(known) < room * different)


def _role_of_text(cells: Cells, sample: list[str], words: list[str]) -> Role:
    texts = set(sample)
    # Chinese has no spaces, and about two characters to a word.
    length = sum(len(t.split()) + len(re.findall("[一-鿿]", t)) / 2 for t in texts)
    wordy = length >= 4 * len(texts)
    different = pc.count_distinct(cells).as_py()
    filled = len(cells)
    if different <= 10 * MOST_CATEGORIES:  # or they are too many to be spellings
        found = without_gaps(every_category(cells))
        counts = found.counts()
        different, filled = len(counts), int(counts.sum())
        if different < 2:
            return LeftOut("always the same" if different else "empty")
        if REMARK_WORDS.intersection(words[-1:]) or (wordy and (counts == 1).mean() >= 0.25):
            return LeftOut("free text")
        repeated = different <= max(FEW, filled / 2) and (different < filled or filled < 5)
        named = _named_as_identifier(words, different, filled)
        if repeated and not named and different <= MOST_CATEGORIES:
            return found
    if wordy:
        return LeftOut("free text")
    if different > filled / 2 or _named_as_identifier(words, different, filled):
        return LeftOut("an identifier")
    return LeftOut(f"{different:,} different values, over the limit of {MOST_CATEGORIES}")
