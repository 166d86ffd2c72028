"""What every section of the Data page ends with: a look at the data, and the way on to Train."""

from collections.abc import Callable, Hashable, Sequence
from html import escape
from typing import TypeVar

import streamlit as st

from mlp.data.dataset import Dataset
from mlp.data.framing import Pixels
from mlp.data.library import add_data
from mlp.data.mnist import SIDE
from mlp.errors import LabError
from mlp.figures.pictures import ink_picture
from mlp.runs.label import tidy_name
from mlp.ui import session
from mlp.ui.components import open_settings, show_problem, show_text

CLASSES_SHOWN = 12
PICTURES_SHOWN = 10

T = TypeVar("T")


def remembered(slot: str, key: Hashable, make: Callable[[], T], about: str = "") -> T | None:
    """`make`'s result, made again only for a new key. If it fails, the page says why."""
    if st.session_state.get(slot, (None,))[0] != key:
        try:
            with st.spinner("Reading…"):
                st.session_state[slot] = key, make(), ""
        except LabError as error:
            st.session_state[slot] = key, None, f"{about}: {error}" if about else str(error)
    result: T | None = st.session_state[slot][1]
    if problem := st.session_state[slot][2]:
        show_problem(problem)
    return result


def show_summary(dataset: Dataset) -> None:
    parts = (len(part) for part in (dataset.train, dataset.validation, dataset.test))
    about = "{:,} to train on, {:,} for validation and {:,} for the test. ".format(*parts)
    guessing = dataset.guessing_accuracy(dataset.validation)
    about += f"Always guessing the commonest class scores {guessing:.1%}."
    show_text(f"{dataset.examples:,} examples in {len(dataset.classes)} classes", about)
    for note in dataset.notes:
        show_text("", note)


def show_pictures(dataset: Dataset) -> None:
    for label, name in enumerate(dataset.classes[:CLASSES_SHOWN]):
        rows = (dataset.train.labels == label).nonzero()[:PICTURES_SHOWN, 0]
        show_strip(name, list(dataset.train.inputs[rows].view(-1, SIDE, SIDE).numpy()))


def show_strip(name: str, pictures: Sequence[Pixels]) -> None:
    images = "".join(f'<img src="{ink_picture(each)}" alt="">' for each in pictures)
    st.html(f'<div class="lab-strip"><span>{escape(name)}</span><div>{images}</div></div>')


def train_button(name: str, make: Callable[[], Dataset], label: str = "Train on it") -> None:
    if st.button(label, "use-data", type="primary", icon=":material/arrow_forward:"):
        owner = session.owner()
        try:
            data = add_data(owner, tidy_name(name), make(), session.allowance().data_bytes)
        except LabError as error:
            show_problem(str(error))
        else:
            open_data(data)


def open_data(data: str) -> None:
    open_settings({"preset": "default", "data": data})
