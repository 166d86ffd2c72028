"""Pictures of the user's own, from a ZIP or a folder."""

from pathlib import Path

import streamlit as st

from mlp.reading.picture_sets import MOST_ZIP_BYTES, folder_dataset, zip_dataset
from mlp.ui import session
from mlp.ui.data_page.common import remembered, show_pictures, show_summary, train_button

LAYOUT = """animals.zip
  cat/
    one.jpg
    two.png
  dog/
    three.jpg"""


def picture_section() -> None:
    choices, preview = st.columns([2, 3], gap="large")
    with choices:
        file = st.file_uploader(
            "A ZIP with a folder of pictures for each class",
            max_upload_size=session.upload_megabytes(MOST_ZIP_BYTES),
        )
        typed = ""
        if session.owns_computer() and not file:
            typed = st.text_input("Or a folder on this computer, of such folders or of IDX files")
        folder = Path(typed.strip().strip("\"'")).expanduser()
        name, dataset = file.name if file else folder.name, None
        if file:
            dataset = remembered(
                "dataset", file.file_id, lambda: zip_dataset(file.getvalue()), name
            )
        elif typed:
            dataset = remembered("dataset", folder, lambda: folder_dataset(folder), typed)
        if dataset:
            train_button(name, lambda: dataset)
            show_summary(dataset)
    with preview:
        if dataset:
            show_pictures(dataset)
        else:
            st.markdown("Each folder's name is its class. Pictures become 28 × 28, in grey.")
            st.code(LAYOUT, language=None)
