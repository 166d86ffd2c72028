import csv
import io
import re
import zipfile
from contextlib import suppress

import openpyxl
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from mlp.data.catalogue import penguins
from mlp.data.tables import files, workbooks
from mlp.data.tables.encoding import table_dataset
from mlp.data.tables.example import PENGUINS
from mlp.data.tables.files import read_table
from mlp.data.tables.understanding import find_column, guess_label, understand
from mlp.errors import LabError

TEXT = PENGUINS.read_text()
HEADER, BODY = TEXT.split("\n", 1)
ROWS = list(csv.reader(TEXT.splitlines()))
EUROPEAN = TEXT.replace(",", ";").replace(".", ",")
MASS = r"(\d)(\d{3})(?=[,;](male|female|NA))"


def read(text):
    return read_table(text.encode() if isinstance(text, str) else text, "table.csv")


def workbook(rows, far_cell=None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet("Data")  # after an empty one
    for row in rows:
        sheet.append([float(cell) if cell[:1].isdigit() else cell or None for cell in row])
    if far_cell:
        sheet[far_cell] = "x"
    book.save(file)
    return file.getvalue()


SAME = {
    "tabs": TEXT.replace(",", "\t"),
    "aligned with spaces": TEXT.replace(",", "   "),
    "decimal commas": EUROPEAN,
    "decimal commas, no header": EUROPEAN.split("\n", 1)[1],
    "points between thousands": re.sub(MASS, r"\1.\2", EUROPEAN),
    "commas between thousands": re.sub(MASS, r'"\1,\2"', TEXT),
    "units": re.sub(MASS, r"\1 \2 g", TEXT),
    "no header": BODY,
    "title, no header": f"Palmer penguins\n\n{BODY}",
    "title and details": f"Palmer penguins,,,,,,,\nExported:,2024-01-31\n\n{TEXT}",
    "groups and units": f"Bird,,Size,,,,,\n{HEADER}\n,,mm,mm,mm,g,,\n{BODY}",
    "total and footnote": f"{TEXT}Total,,15021,5865,68713,1437000,,\n\nSource: Palmer Station\n",
    "empty rows": TEXT.replace("\n", "\r\n,,,,,,,\r\n \r\n"),
    "header repeated": TEXT.replace("Gentoo", f"{HEADER}\nGentoo", 1),
    "spaces and quotes": TEXT.replace(",", " , ").replace("Dream ", '"Dream"'),
    "letter case": TEXT.replace("Adelie", "adelie ", 9).replace("Dream", "DREAM", 9),
    "question marks": TEXT.replace("NA", "?"),
    "separator line": f"sep=;\n{EUROPEAN}",
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "workbook": workbook([["Palmer penguins"], [""], *(["", *row] for row in ROWS)]),
}


@pytest.mark.parametrize("kind", SAME)
def test_a_file_as_people_save_it_gives_the_same_data_set(kind):
    table = read(SAME[kind])
    assert table.has_header == ("no header" not in kind)
    dataset, clean = table_dataset(table, "1"), penguins()
    assert dataset.classes == ("Adelie", "Chinstrap", "Gentoo")
    assert [column.mean for column in dataset.columns] == [column.mean for column in clean.columns]
    assert torch.equal(dataset.train.inputs, clean.train.inputs)
    assert torch.equal(dataset.test.labels, clean.test.labels)


def test_skipped_rows_are_reported():
    assert read(f"Palmer penguins\n{TEXT}Total,,1,2,3,4,,\n").notes == (
        "Skipped 1 row above the data: 'Palmer penguins'.",
        "Skipped 1 row below the data: 'Total, 1, 2, 3, 4'.",
    )


@pytest.mark.parametrize(
    ("name", "encoding"), [("Adélie", "cp1252"), ("Adélie", "utf-8"), ("阿德利企鹅", "utf-8")]
)
def test_names_survive(name, encoding):
    table = read(TEXT.replace("Adelie", name).encode(encoding))
    assert name in table_dataset(table, "species").classes


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,a,,b\n1,2,3,4", ("a", "a (2)", "column 3", "b")),
        ("5.1,3.5,setosa", ("column 1", "column 2", "column 3")),
        ("0,1,2\n" + "5,3,1\n4,4,0\n" * 9, ("0", "1", "2")),
        ("size,colour\n" + "big,red\nsmall,blue\n" * 9, ("size", "colour")),
        ("big,red\nsmall,blue\n" * 9, ("column 1", "column 2")),
        ("oops,red\n" + "1,red\n2,blue\n" * 9, ("column 1", "column 2")),
        ("body mass\n3750", ("body mass",)),
    ],
)
def test_the_header_is_told_from_data(text, names):
    assert read(text).names == names


def test_finding_the_label():
    table = read(TEXT)
    assert guess_label(table) == "species"
    assert guess_label(read(BODY)) == "column 8"
    assert guess_label(read(TEXT.replace("species", "bird"))) is None
    assert find_column(table, " Body Mass (g)") == find_column(table, "6") == "body_mass_g"
    with pytest.raises(LabError, match="no column 'beak' among 'species', 'island'"):
        find_column(table, "beak")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        (TEXT.replace("39.5", "39,5", 1), "9 cells where 8 were expected"),
        (TEXT.replace(",2008", ',"2008', 1), "quote before '2008' is never closed"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (SAME["workbook"][:3000], "damaged"),
        ("1,2\n" * 1_100_000, "1,100,000 rows, and the limit is 1,000,000"),
        ("1," * 2000 + "1", "more columns than the limit, 2,000"),
        (workbook(ROWS[:3], far_cell="ALL900000"), "more cells than the limit, 20,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(LabError, match=cause):
        read(content)


def test_bytes_are_limited_packed_and_unpacked(monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 1_000_000)
    monkeypatch.setattr(workbooks, "MOST_UNPACKED_BYTES", 2_000_000)
    with pytest.raises(LabError, match="limit for a table, 1 MB"):
        read(TEXT * 100)
    file = io.BytesIO(SAME["workbook"])
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", bytes(3_000_000))
    with pytest.raises(LabError, match="unpacks to more than the limit, 2 MB"):
        read(file.getvalue())


CELLS = ["", "1", "2,5", "1.234", "1e999", "NA", "a", "B", '"', "Total", "5 kg", "-", "²", "\0"]


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=15),
    st.sampled_from(",;\t"),
    st.integers(1, 3),
)
def test_any_file_gives_a_data_set_or_a_message(rows, separator, times):
    with suppress(LabError):
        table = read("\n".join(map(separator.join, rows * times)))
        understand(table, table.names[-1])
        assert table_dataset(table, table.names[-1]).train.inputs.isfinite().all()
