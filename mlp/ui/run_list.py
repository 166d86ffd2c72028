"""The Runs page's list: a card for each run or sweep, with what can be done to it."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from mlp.data.dataset import Kind
from mlp.data.library import is_available
from mlp.runs import model_file
from mlp.runs.allowance import size_text
from mlp.runs.label import LONGEST_NAME
from mlp.runs.run import Run, Status
from mlp.runs.sweeps import Sweep, sweeps_of
from mlp.storage import write_whole
from mlp.ui import session, wording
from mlp.ui.components import attempt, attempting, show_attempt, show_text
from mlp.ui.downloads import run_downloads
from mlp.ui.rewind import can_rewind, open_rewound

CARDS_A_PAGE = 8

Item = Run | Sweep
state = st.session_state


def list_items() -> list[Item]:
    """Newest first."""
    lab, owner = session.lab(), session.owner()
    runs = [run for run in lab.runs(owner) if not run.label.is_in_sweep]
    items: list[Item] = [*runs, *sweeps_of(lab, owner)]
    return sorted(items, key=lambda item: _runs(item)[0].label.created, reverse=True)


def show_toolbar(items: Sequence[Item]) -> None:
    lab, owner = session.lab(), session.owner()
    used, quota = lab.saved_bytes(owner), lab.allowance(owner).saved_bytes
    with st.container(horizontal=True, vertical_alignment="center"):
        about = f"{size_text(used)} of {size_text(quota)} used. Only you can delete them."
        show_text("Your runs", about)
        with st.popover("Upload a model", icon=":material/upload:"):
            key = f"model upload {state.get('models uploaded', 0)}"
            st.file_uploader(
                "A model file that MLP Lab made",
                key=key,
                max_upload_size=session.upload_megabytes(model_file.MOST_BYTES),
                on_change=_upload,
                args=(key,),
            )
        ticked = [item for item in items if state.get(f"tick {item.id}")]
        label = f"Delete {len(ticked)} ticked" if ticked else "Delete ticked"
        with st.popover(label, icon=":material/delete:", disabled=not ticked):
            st.button("Delete for good", type="primary", on_click=_delete, args=(ticked,))
    show_attempt()


def show_cards(items: Sequence[Item]) -> None:
    pages = -(-len(items) // CARDS_A_PAGE)
    cards = st.container(gap="xsmall")
    page = st.pagination(pages) if pages > 1 else 1
    for item in items[(page - 1) * CARDS_A_PAGE : page * CARDS_A_PAGE]:
        with cards.container(
            horizontal=True, vertical_alignment="center", border=True, key=f"card-{item.id}"
        ):
            key = f"tick {item.id}"
            st.checkbox("Tick", key=key, label_visibility="collapsed", persist_state="session")
            if isinstance(item, Sweep):
                _sweep_card(item)
            else:
                _run_card(item)


def _run_card(run: Run) -> None:
    score = wording.outcome(run) + " on validation data" * (run.accuracy is not None)
    has_data = is_available(run.plan.settings.data, run.owner)
    about = [score.capitalize(), wording.detours(run), _when_and_size(run)]
    about += ["to train it further, add its data on the Data page"] * (not has_data)
    trouble = run.failure or wording.unsaved_note(run)
    show_text(wording.run_name(run), " · ".join(filter(None, about)), trouble)
    if not run.is_kept:
        st.button("Save", f"keep {run.id}", icon=":material/save:", on_click=run.keep)
    if run.status is Status.PAUSED:
        st.button(
            "Resume", f"resume {run.id}", icon=":material/resume:", on_click=attempting(run.resume)
        )
    if has_data and can_rewind(run) and st.button("Go on or branch", f"branch {run.id}"):
        open_rewound(run)
    if (
        run.plan.settings.kind is Kind.TABLE
        and run.accuracy is not None
        and st.button("Predict", f"predict {run.id}")
    ):
        state["predict with"] = run.id
        st.switch_page("pages/predict.py")
    if run.progress and not run.failure:
        with st.popover("Download", key=f"download {run.id}"):
            run_downloads(run)
    with st.popover("Rename", key=f"rename {run.id}"):
        st.text_input(
            "Name",
            run.label.name,
            LONGEST_NAME,
            key=f"name {run.id}",
            on_change=lambda: run.rename(state[f"name {run.id}"]),
        )


def _sweep_card(sweep: Sweep) -> None:
    about = f"{len(sweep.runs)} runs, shown on Compare · {_when_and_size(sweep)}"
    unsaved = next(filter(None, map(wording.unsaved_note, sweep.runs)), "")
    show_text(wording.sweep_name(sweep), about, unsaved)
    if best := sweep.best_run():
        with st.popover("Download the best", key=f"download {sweep.id}"):
            run_downloads(best)


def _runs(item: Item) -> Sequence[Run]:
    return item.runs if isinstance(item, Sweep) else [item]


def _when_and_size(item: Item) -> str:
    runs = _runs(item)
    when = time.strftime("%d %b %Y, %H:%M", time.localtime(runs[0].label.created))
    if not runs[0].is_kept:
        return f"{when} · kept for now, unless you save it"
    size = sum(run.files.saved_bytes for run in runs)
    return f"{when} · {size_text(size)}" if size else when


def _delete(items: Sequence[Item]) -> None:
    attempt(lambda: session.lab().delete([run for item in items for run in _runs(item)]))


def _upload(key: str) -> None:
    file = state[key]
    state["models uploaded"] = state.get("models uploaded", 0) + 1  # which empties the uploader

    def adopt() -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            write_whole(path, file.getvalue())
            model = model_file.load(path, shown_as=file.name)
        session.lab().adopt(session.owner(), model, Path(file.name).stem)

    if file:
        attempt(adopt)
