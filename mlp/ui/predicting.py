"""The Predict page's form and upload."""

from collections import Counter

import streamlit as st

from mlp.data.columns import Column
from mlp.data.tables.files import MOST_BYTES, read_table
from mlp.reading.reader import Reader
from mlp.runs.importing import is_table
from mlp.runs.run import Run
from mlp.training.model import Model
from mlp.training.presets import MNISTS
from mlp.training.table_predictions import predict_row, predict_table
from mlp.ui import session
from mlp.ui.components import not_markdown, show_bars, show_table, show_text
from mlp.ui.data_page.common import remembered, show_strip
from mlp.ui.downloads import offer_csv

MOST_FIELDS = 60
ROWS_SHOWN = 8


def can_predict(run: Run) -> bool:
    settings = run.plan.settings
    is_own = not (settings.has_points or settings.data in MNISTS or run.label.is_in_sweep)
    return is_own and run.progress is not None and not (run.failure or run.has_diverged)


def predict_from_form(model: Model) -> None:
    if len(model.columns) > MOST_FIELDS:
        show_text("Too many columns for a form", "Upload a table instead.")
        return
    answer = st.container(border=True, key="answer")
    with st.container(horizontal=True, key="form"):
        values = {column.name: _field(column, model.settings.data) for column in model.columns}
    st.caption("Each starts at its usual value. Change one, and the answer follows.")
    with answer:
        _show_answer(model, predict_row(model, values).flatten().tolist())


def predict_from_file(model: Model, run_id: str) -> None:
    label = (
        "Or a table of many rows" if model.columns else "A picture, or a table of 784 pixels a row"
    )
    file = st.file_uploader(label, max_upload_size=session.upload_megabytes(MOST_BYTES))
    if file is None:
        return
    key = file.file_id, run_id, model.progress.step
    if model.columns or is_table(file.name):
        _answer_table(model, key, file.name, file.getvalue())
    elif reading := remembered(
        "answers", key, lambda: Reader(model).read_picture(file.getvalue()), file.name
    ):
        if reading.digits:
            show_strip("It sees", [reading.digits[0].pixels])
            _show_answer(model, reading.digits[0].probabilities)
        else:
            show_text("The picture is blank")


def _answer_table(model: Model, key: tuple[object, ...], name: str, content: bytes) -> None:
    def predict() -> tuple[list[str], list[str], bytes]:
        predictions = predict_table(model, read_table(content, name))
        return predictions.answers, predictions.notes, predictions.to_csv()

    if found := remembered("answers", key, predict, name):
        answers, notes, csv = found
        offer_csv(f"Download {len(answers):,} rows with their predictions", "predictions", csv)
        for note in notes:
            show_text("", note)
        counts = Counter(answers).most_common(ROWS_SHOWN)
        show_table(("Prediction", "Rows"), [(answer, f"{count:,}") for answer, count in counts])


def _show_answer(model: Model, probabilities: list[float]) -> None:
    ranked = sorted(zip(model.classes, probabilities, strict=True), key=lambda pair: -pair[1])
    show_text(f"It answers {ranked[0][0]}")
    show_bars([(name, share, f"{share:.1%}") for name, share in ranked[:5]])


def _field(column: Column, data: str) -> float | str | None:
    label, key = not_markdown(column.name), f"field {data} {column.name}"
    if column.categories:
        return st.selectbox(label, column.categories, key=key)
    step = float(f"{column.deviation / 4:.0e}")
    return st.number_input(
        label, value=float(f"{column.mean:.4g}"), step=step, format="%g", key=key
    )
