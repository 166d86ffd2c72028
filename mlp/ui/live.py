"""The WebSocket behind everything that moves.

The browser asks and the server answers, so at most one message is in flight each way, and a
slow browser gets fewer frames instead of a backlog. A question about a run may wait for news,
and the browser can then put a second one, which ends the wait.
"""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, Protocol

from starlette.concurrency import run_in_threadpool
from starlette.types import Message
from starlette.websockets import WebSocket, WebSocketDisconnect

from mlp.errors import LabError
from mlp.runs.registry import EVERYONE
from mlp.storage import CLASS_OWNER, LOCAL_OWNER
from mlp.ui import session
from mlp.ui.access import POLICY_VIOLATION
from mlp.ui.classroom.board_view import BoardView
from mlp.ui.classroom.following import class_state
from mlp.ui.classroom.projector import ProjectedRunView
from mlp.ui.classroom.wall_view import WallView
from mlp.ui.compare_view import CompareView
from mlp.ui.draw_view import DrawView
from mlp.ui.experiment_view import ExperimentView
from mlp.ui.inspect_view import InspectView
from mlp.ui.playground_view import PlaygroundView
from mlp.ui.run_frames import StateView
from mlp.ui.runs_view import runs_state
from mlp.ui.train_view import TrainView

MOST_SOCKETS_EACH = 60

_open_sockets = Counter[str]()


class View(Protocol):
    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """Empty if there is nothing new. The request is then put again when a run changes."""


Factory = Callable[[str], View]  # given the owner

VIEWS: dict[str, Factory] = {
    "train": lambda owner: TrainView(session.lab(), owner),
    "draw": lambda owner: DrawView(session.lab(), owner),
    "inspect": lambda owner: InspectView(session.lab(), owner),
    "playground": lambda owner: PlaygroundView(session.lab(), owner),
    "experiment": lambda owner: ExperimentView(session.lab(), session.experimenter(owner)),
    "compare": lambda owner: CompareView(session.lab(), owner),
    "runs": lambda owner: StateView(partial(runs_state, session.lab(), owner)),
}
CLASS_VIEWS: dict[str, Factory] = {
    "class": lambda owner: StateView(partial(class_state, session.classroom(), owner))
}
TEACHER_VIEWS: dict[str, Factory] = {
    "board": lambda owner: BoardView(session.classroom()),
    "wall": lambda owner: WallView(session.classroom()),
    "projected": lambda owner: ProjectedRunView(session.classroom()),
}


async def serve_view(socket: WebSocket) -> None:
    name, owner, views = socket.path_params["view"], session.owner_of(socket), VIEWS
    if session.room():
        views = VIEWS | CLASS_VIEWS | (TEACHER_VIEWS if owner == LOCAL_OWNER else {})
    if name not in views or _open_sockets[owner] >= MOST_SOCKETS_EACH:
        await socket.close(code=POLICY_VIOLATION)
        return
    await socket.accept()
    view, changed, loop = views[name](owner), asyncio.Event(), asyncio.get_running_loop()

    def wake() -> None:
        if not changed.is_set():
            loop.call_soon_threadsafe(changed.set)

    with _watching(name, owner, wake), suppress(WebSocketDisconnect):
        incoming = asyncio.ensure_future(socket.receive())
        try:
            while (message := await incoming)["type"] == "websocket.receive":
                incoming = asyncio.ensure_future(socket.receive())
                incoming.add_done_callback(lambda _: changed.set())
                await socket.send_json(await _answer(view, message, changed, incoming))
        finally:
            incoming.cancel()


@contextmanager
def _watching(view: str, owner: str, wake: Callable[[], None]) -> Iterator[None]:
    """Whatever may give this view news."""
    whose = session.experimenter(owner) if view == "experiment" else owner
    if view in TEACHER_VIEWS:
        whose = CLASS_OWNER if view == "wall" else EVERYONE
    with ExitStack() as watched:
        _open_sockets[owner] += 1
        watched.callback(_open_sockets.subtract, [owner])
        if view not in CLASS_VIEWS:
            watched.enter_context(session.lab().watching(whose, wake))
        if room := session.room():
            watched.enter_context(room.watching(wake, owner if view in CLASS_VIEWS else None))
        yield


async def _answer(
    view: View, message: Message, changed: asyncio.Event, incoming: asyncio.Future[Message]
) -> dict[str, Any]:
    """Wait for news, but not once the browser has said something else, or has gone."""
    try:
        request = _parse(message)
        while True:
            changed.clear()
            answer = await run_in_threadpool(view.answer, request)
            if answer or incoming.done():
                return answer
            await changed.wait()
    except LabError as error:
        return {"error": str(error)}


def _parse(message: Message) -> dict[str, Any]:
    if message.get("bytes") is not None:
        return {"file": message["bytes"]}
    with suppress(ValueError, RecursionError):
        if isinstance(request := json.loads(message["text"]), dict):
            return request
    raise LabError("A request must be a JSON object.")
