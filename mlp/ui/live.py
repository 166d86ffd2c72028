"""The WebSocket behind everything that moves.

The browser asks and the server answers, so at most one message is in flight each way, and a
slow browser gets fewer frames instead of a backlog. A question about a run may wait for news,
and the browser can then put a second one, which ends the wait.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

from starlette.concurrency import run_in_threadpool
from starlette.types import Message
from starlette.websockets import WebSocket, WebSocketDisconnect

from mlp.errors import LabError
from mlp.runs.lab import Lab
from mlp.ui import session
from mlp.ui.compare_view import CompareView
from mlp.ui.draw_view import DrawView
from mlp.ui.experiment_view import ExperimentView
from mlp.ui.inspect_view import InspectView
from mlp.ui.playground_view import PlaygroundView
from mlp.ui.runs_view import RunsView
from mlp.ui.train_view import TrainView


class View(Protocol):
    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """Empty if there is nothing new. The request is then put again when a run changes."""


VIEWS: dict[str, Callable[[Lab, str], View]] = {
    "train": TrainView,
    "draw": DrawView,
    "inspect": InspectView,
    "playground": PlaygroundView,
    "experiment": ExperimentView,
    "compare": CompareView,
    "runs": RunsView,
}


async def serve_view(socket: WebSocket) -> None:
    if socket.path_params["view"] not in VIEWS:
        await socket.close(code=1008)
        return
    await socket.accept()
    lab, owner = session.lab(), session.owner_of(socket)
    view = VIEWS[socket.path_params["view"]](lab, owner)
    changed, loop = asyncio.Event(), asyncio.get_running_loop()

    with (
        lab.watching(owner, lambda: loop.call_soon_threadsafe(changed.set)),
        suppress(WebSocketDisconnect),
    ):
        incoming = asyncio.ensure_future(socket.receive())
        try:
            while (message := await incoming)["type"] == "websocket.receive":
                incoming = asyncio.ensure_future(socket.receive())
                incoming.add_done_callback(lambda _: changed.set())
                await socket.send_json(await _answer(view, message, changed, incoming))
        finally:
            incoming.cancel()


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
