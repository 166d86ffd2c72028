"""Downloads, each served only to its owner. Streamlit's own would go to anyone with the address."""

import re
import threading
import zlib
from urllib.parse import quote

import streamlit as st
from cachetools import LRUCache
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from mlp.classroom.standings import results_csv
from mlp.errors import LabError
from mlp.export.formats import EXPORTS, Export, Subject
from mlp.runs.run import Run
from mlp.storage import LOCAL_OWNER
from mlp.training.settings import data_name
from mlp.ui import session, wording

MOST_OFFERED_BYTES = 500 * 10**6

_offered = LRUCache[tuple[str, str], bytes](MOST_OFFERED_BYTES, len)
_offering = threading.Lock()


def run_downloads(run: Run) -> None:
    links = "".join(
        f'<a href="lab/download/{run.id}/{kind}" target="_blank">{export.label}</a>'
        f"<span>{export.help}</span>"
        for kind, export in EXPORTS.items()
    )
    st.html(f'<p class="lab-text">{links}</p>')


def offer_csv(label: str, name: str, content: bytes) -> None:
    """`name` is ours, not the user's."""
    name = f"{name}-{zlib.crc32(content):08x}"  # another tab may be offering another file
    with _offering:
        _offered[session.owner(), name] = content
    st.link_button(label, f"lab/download/{name}.csv", icon=":material/download:")


def _send_csv(request: Request) -> Response:
    name = request.path_params["name"]
    with _offering:
        content = _offered.get((session.owner_of(request), name))
    if content is None:
        return PlainTextResponse("That file is no longer offered. Reload its page.", 404)
    return _attachment(content, f"{name}.csv")


def _send_export(request: Request) -> Response:
    owner = session.owner_of(request)
    run = session.lab().find(owner, request.path_params["run"])
    export = EXPORTS.get(request.path_params["kind"])
    if run is None or export is None:
        return PlainTextResponse("There is no such run or download.", 404)
    try:
        content = export.make(_subject(run))
    except LabError as error:
        return PlainTextResponse(str(error), 409)
    return _attachment(content, _file_name(run, export))


def _send_results(request: Request) -> Response:
    room = session.room()
    if room is None or session.owner_of(request) != LOCAL_OWNER:
        return PlainTextResponse("That is for the teacher of a class.", 403)
    return _attachment(results_csv(room), "class-results.csv")


def _subject(run: Run) -> Subject:
    if (model := run.model()) is None:
        raise LabError(run.failure or "This run has not begun yet.")
    data = data_name(run.plan.settings.data, run.owner)
    return Subject(model, wording.short_name(run), data, run.allowance.sees_test)


def _file_name(run: Run, export: Export) -> str:
    return (re.sub(r"\W+", "-", wording.short_name(run)).strip("-") or "run") + export.ending


def _attachment(content: bytes, name: str) -> Response:
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}",
        "Cache-Control": "no-store",
    }
    return Response(content, headers=headers, media_type="application/octet-stream")


ROUTES = [
    Route("/lab/class/results.csv", _send_results),
    Route("/lab/download/{name}.csv", _send_csv),
    Route("/lab/download/{run}/{kind}", _send_export),
]
