"""Reads a CSV, TSV or Excel file."""

from dataclasses import replace
from pathlib import PurePath

import pyarrow as pa

from mlp.data.tables.delimited import read_delimited
from mlp.data.tables.layout import find_table
from mlp.data.tables.limits import MOST_BYTES
from mlp.data.tables.table import Table
from mlp.data.tables.workbooks import SIGNATURES, read_workbook
from mlp.errors import LabError

__all__ = ["MOST_BYTES", "Table", "read_table"]


def read_table(content: bytes, name: str) -> Table:
    if len(content) > MOST_BYTES:
        raise LabError(f"It is larger than the limit for a table, {MOST_BYTES / 1e6:.0f} MB.")
    # By content, since programs save text as .xls, and people rename workbooks to .csv.
    if content.startswith(SIGNATURES):
        columns, notes = read_workbook(content)
        separator = None
    elif PurePath(name).suffix.lower() in (".xlsx", ".xlsm") and b"\0" in content[:1000]:
        raise LabError("It is not an Excel workbook, or it is damaged.")
    else:
        columns, separator, notes = read_delimited(content)
    table = find_table(columns)
    pa.default_memory_pool().release_unused()  # Arrow would keep what it parsed with
    # A workbook's numbers reach here with a point, whatever its author saw.
    mark = table.decimal_mark if separator else "."
    return replace(table, decimal_mark=mark, separator=separator, notes=(*notes, *table.notes))
