"""The WebSocket behind everything that moves.

The browser asks and the server answers, so at most one message is in flight each way, and a
slow browser gets fewer frames instead of a backlog.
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
from mlp.ui.draw_view import DrawView
from mlp.ui.train_view import TrainView

LONGEST_SILENCE_SECONDS = 5


class View(Protocol):
    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """Empty if there is nothing new. The request is then put again when a run changes."""


VIEWS: dict[str, Callable[[Lab, str], View]] = {"train": TrainView, "draw": DrawView}


async def serve_view(socket: WebSocket) -> None:
    if socket.path_params["view"] not in VIEWS:
        await socket.close(code=1008)
        return
    await socket.accept()
    lab, owner = session.lab(), session.owner()
    view = VIEWS[socket.path_params["view"]](lab, owner)
    changed, loop = asyncio.Event(), asyncio.get_running_loop()

    with (
        lab.watching(owner, lambda: loop.call_soon_threadsafe(changed.set)),
        suppress(WebSocketDisconnect),
    ):
        while (message := await socket.receive())["type"] == "websocket.receive":
            try:
                answer = await _wait_for_answer(view, _parse(message), changed)
            except LabError as error:
                answer = {"error": str(error)}
            await socket.send_json(answer)


async def _wait_for_answer(
    view: View, request: dict[str, Any], changed: asyncio.Event
) -> dict[str, Any]:
    while True:
        changed.clear()
        if answer := await run_in_threadpool(view.answer, request):
            return answer
        try:
            await asyncio.wait_for(changed.wait(), LONGEST_SILENCE_SECONDS)
        except TimeoutError:
            return {}  # sending it finds out whether the browser is still there


def _parse(message: Message) -> dict[str, Any]:
    if message.get("bytes") is not None:
        return {"file": message["bytes"]}
    with suppress(ValueError, RecursionError):
        if isinstance(request := json.loads(message["text"]), dict):
            return request
    raise LabError("A request must be a JSON object.")
