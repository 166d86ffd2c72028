"""How large a table may be."""

from mlp.errors import LabError

MOST_BYTES = 200_000_000
MOST_UNPACKED_BYTES = 500_000_000  # of an .xlsx, which is a ZIP
MOST_ROWS = 1_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 100_000_000
MOST_SHEET_CELLS = 20_000_000  # a workbook's cells take several times the memory
MOST_CATEGORIES = 200  # of one column
MOST_INPUTS = 10_000
MOST_ENCODED_VALUES = 100_000_000  # rows × inputs

SPARE_ROWS = 50_000  # a spreadsheet may export empty rows down to its last, the 1,048,576th


def check_size(rows: int, columns: int, spare_rows: int = 0, most_cells: int = MOST_CELLS) -> None:
    if rows > MOST_ROWS + spare_rows:
        raise LabError(f"It has {rows:,} rows, and the limit is {MOST_ROWS:,}.")
    if columns > MOST_COLUMNS:
        raise LabError(f"It has more columns than the limit, {MOST_COLUMNS:,}.")
    if rows * columns > most_cells:
        raise LabError(
            f"With {columns:,} columns, it has more cells than the limit, {most_cells:,}."
        )


def check_encoded_size(rows: int, inputs: int) -> None:
    if inputs > MOST_INPUTS or rows * inputs > MOST_ENCODED_VALUES:
        raise LabError(
            f"Its {rows:,} rows would have {inputs:,} inputs each, and the limits are "
            f"{MOST_INPUTS:,} inputs and {MOST_ENCODED_VALUES:,} values in all, so leave out some "
            "columns with many categories."
        )
