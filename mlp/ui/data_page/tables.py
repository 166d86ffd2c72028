"""A table of the user's own, or the penguins until there is one."""

import streamlit as st

from mlp.data.dataset import Kind
from mlp.data.tables.encoding import table_dataset
from mlp.data.tables.example import PENGUINS
from mlp.data.tables.files import MOST_BYTES, Table, read_table
from mlp.data.tables.understanding import guess_label, understand
from mlp.ui import session
from mlp.ui.components import show_table, show_text
from mlp.ui.data_page.common import remembered, show_pictures, show_summary, train_button

COLUMNS_SHOWN = 60


def table_section() -> None:
    choices, preview = st.columns([2, 3], gap="large")
    with choices:
        file = st.file_uploader(
            "A CSV, TSV or Excel file, with a row for each example",
            max_upload_size=session.upload_megabytes(MOST_BYTES),
        )
        name, key = (file.name, file.file_id) if file else (PENGUINS.name, "example")

        def read() -> Table:
            return read_table(file.getvalue() if file else PENGUINS.read_bytes(), name)

        if (table := remembered("table", key, read, name)) is None:
            return
        guess = guess_label(table)
        label = st.selectbox(
            "Label: the column to predict",
            table.names,
            table.names.index(guess) if guess else None,
            key=f"label {key}",
            placeholder="Choose a column",
        )
        columns = remembered("columns", (key, label), lambda: understand(table, label), name) or []
        usable = [column.name for column in columns if column.role in ("number", "category")]
        unwanted = usable and st.multiselect(
            "Leave out", usable, key=f"leave out {key} {label}", placeholder="No other columns"
        )
        dataset = None
        if label is not None:
            choice = key, label, tuple(unwanted)
            dataset = remembered("dataset", choice, lambda: table_dataset(table, label, unwanted))
        if dataset:
            train_button(f"{name}: {label}", lambda: dataset)
            show_summary(dataset)

    with preview:
        title = name if file else "An example: Palmer penguins (Gorman, Horst and Hill)"
        show_text(title, f"{len(table):,} rows. This is how its columns were understood.")
        if dataset and dataset.kind is not Kind.TABLE:
            show_pictures(dataset)
            return
        rows = [
            (
                c.name,
                *(("left out", "by you") if c.name in unwanted else (c.role, c.detail)),
                c.examples,
            )
            for c in columns[:COLUMNS_SHOWN]
        ]
        show_table(("Column", "Used as", "Details", "For example"), rows)
        if len(columns) > COLUMNS_SHOWN:
            st.caption(f"And {len(columns) - COLUMNS_SHOWN:,} more columns.")
