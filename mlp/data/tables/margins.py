"""Tells a table's data from what people write round it: titles, the header, units and totals."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high

from mlp.data.tables.numbers import written_number
from mlp.data.tables.spelling import is_gap, key_of, label_rank

Row = Sequence[str]

TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale?|sum|summe|gesamt|average|mean|合计|合計|总计|平均)\b"
)
SENTENCE = re.compile(r"[\s:#*`]")
JUDGED_COLUMNS = 60  # enough of a wide table to tell


class Margins:
    """Judges a row by how it differs from a sample of rows, which includes it."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = len(rows)
        self.usually_filled = median_high(map(_filled, rows))
        width = len(rows[0])
        self.judged = [
            index for index in range(width) if min(index, width - index) < JUDGED_COLUMNS / 2
        ]
        self.counts = {index: Counter(key_of(row[index]) for row in rows) for index in self.judged}
        later = rows[len(rows) // 2 :]
        self.numeric = [
            index
            for index in self.judged
            if sum(_numbers_less_words(row[index]) for row in later) > 0
        ]

    def header_and_start(self, top: Sequence[Row]) -> tuple[int | None, int]:
        """Among the first rows, the header, if there is one, and the first row of data."""
        headings = []
        for index, row in enumerate(top):
            if self._is_heading(row):
                headings.append(index)
                if not self.numeric and _filled(row) >= self.usually_filled:
                    break  # where all is text, rows of data can look like headings too
            elif not self.is_remark(row) and 2 * _filled(row) > self.usually_filled:
                break
        # Names are more varied than the groups above them, or the units below.
        header = max(reversed(headings), key=lambda index: _names_in(top[index]), default=None)
        if header is None:
            return None, next((i for i, row in enumerate(top) if not self.is_remark(row)), 0)
        has_units = header + 1 < len(top) and self._is_units(top[header + 1])
        return header, header + 1 + has_units

    def is_remark(self, row: Row) -> bool:
        """A title or a footnote."""
        # Two cells may be `Exported:` and a date, but in a narrow table, a header with a blank.
        pair = self.usually_filled > 3 or bool(SENTENCE.search(row[0]))
        most = max(2 if pair else 1, self.usually_filled // 3)
        if _filled(row) >= self.usually_filled or _filled(row) > most:
            return False
        index, first = _first(row)
        is_text = _numbers_less_words(first) < 0 and not self._recurs(index, first)
        return is_text and (index in self.numeric or bool(SENTENCE.search(first)))

    def is_total(self, row: Row) -> bool:
        index, first = _first(row)
        return bool(TOTAL.match(key_of(first))) and not self._recurs(index, first)

    def _recurs(self, index: int, cell: str) -> bool:
        # Twice is allowed in a long table, for two files joined with both their headers.
        return index in self.counts and self.counts[index][key_of(cell)] > 1 + (self.rows > 50)

    def _is_heading(self, row: Row) -> bool:
        if 2 * _filled(row) <= self.usually_filled or self.is_remark(row):
            return False
        new = [i for i in self.judged if row[i] and not self._recurs(i, row[i])]
        if any(label_rank(row[index]) is not None for index in new):
            return True
        if not self.numeric:
            return len(new) > 0.7 * sum(bool(row[index]) for index in self.judged)
        if sum(_numbers_less_words(row[index]) for index in self.numeric) < 0:
            # With one column of numbers, a slip in it must not turn a row into the header.
            text = [index for index in self.judged if row[index] and index not in self.numeric]
            return not text or any(index in new for index in text)
        return self.rows > 10 and self._counts_up(row)

    def _counts_up(self, row: Row) -> bool:
        """Names such as 0, 1, 2, 3 or 2021, 2022, 2023."""
        cells = [row[index] for index in self.numeric if written_number(row[index])]
        if len(cells) < 3 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
            return False
        steps = [int(second) - int(first) for first, second in pairwise(cells)]
        likely = cells[0] == "0" or int(cells[0]) > 1900 or len(cells) > 5
        return likely and steps.count(1) >= len(steps) - (len(row) >= JUDGED_COLUMNS)

    def _is_units(self, row: Row) -> bool:
        kinds = [_numbers_less_words(row[index]) for index in self.numeric]
        if self.rows <= 10 or 1 in kinds or -1 not in kinds:
            return False
        text = [index for index in self.judged if not is_gap(row[index])]
        return not any(self._recurs(index, row[index]) for index in text)


def _numbers_less_words(cell: str) -> int:
    return 1 if written_number(cell) else 0 if is_gap(cell) else -1


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _first(row: Row) -> tuple[int, str]:
    return next((index, cell) for index, cell in enumerate(row) if cell)


def _names_in(row: Row) -> int:
    return len({cell for cell in row if cell and not cell.startswith(("(", "["))})
