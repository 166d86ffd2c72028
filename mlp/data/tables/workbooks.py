"""Reads the cells of an Excel workbook."""

import io
import re
import zlib
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from mlp.data.tables.limits import MOST_SHEET_CELLS, MOST_UNPACKED_BYTES, SPARE_ROWS, check_size
from mlp.data.tables.table import Cells, columns_of
from mlp.data.tables.wording import quoted
from mlp.errors import LabError

ZIP = b"PK\x03\x04"
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")  # of .xlsx, and of the older .xls
UNREADABLE = "It is not an Excel workbook, or it is damaged or has a password."
COLUMN_LETTERS = re.compile(rb""" r=["']([A-Z]{1,7})\d""")
ROW_NUMBER = re.compile(rb""" r=["'][A-Z]*(\d{4,10})""")  # fewer digits can do no harm
BYTES_AT_ONCE = 1 << 22


def read_workbook(content: bytes) -> tuple[list[Cells], list[str]]:
    """The columns of its largest sheet, since the first may be empty or a cover, and notes."""
    try:
        if content.startswith(ZIP):
            _check_archive(ZipFile(io.BytesIO(content)))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = (
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        )
        sheet = max(sheets, key=_size, default=None)
    except (BadZipFile, CalamineError, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise LabError(UNREADABLE) from None
    if sheet is None or not _size(sheet):
        return [], []
    columns = columns_of([_text(cell) for cell in row] for row in sheet.iter_rows())
    several = len(workbook.sheet_names) > 1
    return columns, [f"Only its largest sheet, {quoted(sheet.name)}, was read."] * several


def _size(sheet: CalamineSheet) -> int:
    return sheet.height * sheet.width


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as many digits as Excel shows
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _check_archive(archive: ZipFile) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise LabError("It is not an Excel workbook, so save the table as .xlsx or CSV.")
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise LabError(f"It unpacks to more than the limit, {MOST_UNPACKED_BYTES / 1e6:.0f} MB.")
    # The reader sets aside memory for a sheet's whole rectangle, so one far-off cell could end
    # the process. Reading each member through also finds one that is larger than it claims.
    for member in archive.infolist():
        rows, columns, overlap = 1, 1, b""
        with archive.open(member) as file:
            while part := file.read(BYTES_AT_ONCE):
                part, overlap = overlap + part, part[-30:]
                rows = max([rows, *map(int, set(ROW_NUMBER.findall(part)))])
                columns = max([columns, *map(_column_number, set(COLUMN_LETTERS.findall(part)))])
                check_size(rows, columns, SPARE_ROWS, MOST_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    return 26 * _column_number(letters[:-1]) + letters[-1] - ord("A") + 1 if letters else 0
