"""Reads numbers as people write them: 1234.5, 1.234,5, 1 234, $12, 12% or 12 mm."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlp.data.tables.spelling import INVISIBLE, is_gap
from mlp.data.tables.table import Cells, Table, as_array, sample_of
from mlp.data.tables.wording import counted, quoted

LARGEST = 1e100  # so that its square is finite
CURRENCY = "[$€£¥₹₩₽]"
NUMBER = re.compile(
    rf"(?P<before>[+-]? ?(?P<currency>{CURRENCY}?) ?[+-]?)"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?P<exponent>e[+-]?\d+)?"
    rf" ?(?P<unit>(?:[^\W\d_]|[%‰°]|{CURRENCY})(?:[^\W\d_]|/){{0,7}}(?:(?<=m)[23])?)?"
)
THOUSANDS = {  # by decimal mark
    ".": re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?|\d*\.?\d*"),
    ",": re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?|\d*,?\d*"),
}
PLAIN = {
    ".": r"^-?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$",
    ",": r"^-?\d+(,\d+)?([eE][+-]?\d+)?$",
}


class Written(NamedTuple):
    values: dict[str, float]  # with each decimal mark that makes sense of it
    unit: str


class Numbers(NamedTuple):
    values: NDArray[np.float64]  # NaN for a gap, and for what is not a number
    unreadable: Cells
    assumed: str = ""  # how something like 1,234 was read, if nothing in the table settles it

    def notes(self, name: str) -> list[str]:
        notes = [f"In {quoted(name)}, {self.assumed}."] if self.assumed else []
        if len(self.unreadable):
            notes.append(
                f"In {quoted(name)}, {counted(len(self.unreadable), 'cell')} could not be read "
                f"as a number and became a gap, such as {quoted(self.unreadable[0].as_py())}."
            )
        return notes


def written_number(text: str) -> Written | None:
    if len(text) > 60:
        return None
    if not text.isascii() or not text.isprintable():
        text = unicodedata.normalize("NFKC", INVISIBLE.sub("", text))
        text = text.replace("−", "-").replace("–", "-").replace("’", "'")
    if text.startswith("(") and text.endswith(")"):  # accountants' ways to write a minus
        text = f"-{text[1:-1]}"
    elif text.endswith("-"):
        text = f"-{text[:-1]}"
    if not (match := NUMBER.fullmatch(text.lower())):
        return None
    digits = match["digits"].replace(" ", "").replace("'", "")
    sign, values = "-" * ("-" in match["before"]), {}
    for mark, other in ".,", ",.":
        if THOUSANDS[mark].fullmatch(digits):
            plain = digits.replace(other, "").replace(mark, ".")
            values[mark] = float(f"{sign}{plain}{match['exponent'] or ''}")
    return Written(values, match["currency"] + (match["unit"] or "")) if values else None


def decimal_mark_in(texts: Iterable[str]) -> str | None:
    """12,5 and 1.234,5 show that it is a comma, but 1,234 and 12 show nothing."""
    written = (written_number(text) for text in texts if "." in text or "," in text)
    votes = Counter(
        mark for each in written if each and len(each.values) == 1 for mark in each.values
    )
    return votes.most_common(1)[0][0] if votes else None


def read_numbers(cells: Cells, table: Table) -> Numbers:
    mark, assumed = _decimal_mark(cells, table)
    values = _plain_numbers(cells, mark)
    rest = np.flatnonzero(~(np.abs(values) < LARGEST))
    others = cells.take(rest).dictionary_encode()
    texts, which = others.dictionary.to_pylist(), as_array(others.indices)
    read = _untidy_numbers(texts, np.bincount(which).tolist(), mark, len(cells) - len(rest))
    values[rest] = read[which]
    wrong = np.isnan(read)
    wrong[wrong] = [not is_gap(texts[index]) for index in np.flatnonzero(wrong)]
    return Numbers(values, cells.take(rest[wrong[which]]), assumed)


def _decimal_mark(cells: Cells, table: Table) -> tuple[str, str]:
    """As the column shows it, or else the table, or else a guess with the words that own up."""
    marked = sample_of(cells, 2000)
    marked = marked.filter(pc.match_substring_regex(marked, "[.,]"))
    texts = sample_of(marked, 40).to_pylist()
    if shown := decimal_mark_in(texts) or table.decimal_mark:
        return shown, ""
    for text in texts:
        if (written := written_number(text)) and ("," in text or table.separator == ";"):
            mark = "," if "," in text and table.separator == ";" else "."
            return mark, f"{quoted(text)} was read as {written.values[mark]:.15g}"
    return ".", ""


def _plain_numbers(cells: Cells, mark: str) -> NDArray[np.float64]:
    """Those that Arrow can read, which is a hundred times quicker, and NaN for the rest."""
    if mark == ".":
        with suppress(pa.ArrowInvalid):
            return np.array(cells.cast(pa.float64()))
    plain = pc.if_else(pc.match_substring_regex(cells, PLAIN[mark]), cells, None)
    return np.array(as_array(pc.replace_substring(plain, ",", ".").cast(pa.float64())))


def _untidy_numbers(
    texts: list[str], counts: list[int], mark: str, plain: int
) -> NDArray[np.float64]:
    written = list(map(written_number, texts))
    units = Counter({"": plain})
    for each, count in zip(written, counts, strict=True):
        if each:
            units[each.unit] += count
    # A number in another unit than the rest would be wrong by some factor, as 5k is among 900s.
    usual = {"", *(unit for unit, count in units.items() if 2 * count > units.total())}
    usual.update([unit for unit, _ in units.most_common() if re.fullmatch(CURRENCY, unit)][:1])
    values = np.full(len(texts), np.nan)
    for index, each in enumerate(written):
        if each and each.unit in usual:
            value = each.values.get(mark, max(each.values.values()))
            values[index] = value if abs(value) < LARGEST else np.nan
    return values
