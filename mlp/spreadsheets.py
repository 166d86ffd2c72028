"""Writes CSV files that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from numbers import Real

# Where a spreadsheet's separator is a semicolon or a tab, a cell may also start after one.
FORMULA_START = re.compile(r'^(?=[\s"\0\ufeff]*[=+\-@＝＋－＠])|(?<=[;\t\r\n])(?=[ "]*[=+\-@])')
SIGNED_NUMBER = re.compile(r"[+-][.,]?\d[\d.,]*(?:[eE][+-]?\d+)?%?")


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark, without which Excel garbles accents and Chinese."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_harmless, row) for row in chain([header], rows))
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _harmless(cell: object) -> object:
    if not isinstance(cell, str) and (cell is None or isinstance(cell, Real)):
        return cell
    text = str(cell)
    if text[:1].isalnum() and text.isprintable() and ";" not in text:  # as most are
        return text
    return text if SIGNED_NUMBER.fullmatch(text) else FORMULA_START.sub("'", text)
