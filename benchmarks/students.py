"""A simulated student, who sends the server what a browser would: Streamlit's messages and ours."""

import asyncio
import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from tests.browser.harness import SEVEN, Server

STROKE_SECONDS = 0.1  # between the messages of a moving pen, as in draw.js
PAUSE_SECONDS = 0.7  # between one digit and the next
PEN = np.stack([np.interp(np.linspace(0, 4, 60), range(5), xy) for xy in np.array(SEVEN[0]).T], 1)


@dataclass
class Record:
    clicked: float
    frames: list[float] = field(default_factory=list)  # when each with a new step arrived
    strokes: list[float] = field(default_factory=list)  # how long each answer took


class Student:
    def __init__(self, server: Server, seed: int, width: int) -> None:
        self._server, self._seed, self._width = server, seed, width
        self.runs_seen: set[str] = set()
        self.traffic: list[tuple[float, int]] = []  # bytes, both ways
        self.errors: list[str] = []
        self.is_idle = False
        self._runs = 0
        self._cached: set[str] = set()  # the large messages that a browser would keep
        self._rerunning = asyncio.Lock()

    async def join(self) -> None:
        form = {"code": self._server.code, "nickname": f"Simulated {self._seed}"}
        answer = requests.post(f"{self._server.url}/join", form, allow_redirects=False, timeout=60)
        self._cookie = answer.headers["set-cookie"].partition(";")[0]
        self._page = await self._open("/_stcore/stream")
        self._class = await self._open("/lab/live/class")
        await self._ask(self._class, {})
        await self._class.send("{}")
        self._button = await self._rerun()

    async def train(self) -> Record:
        self.is_idle, self._runs, step = False, self._runs + 1, 0
        async with await self._open("/lab/live/train") as view:
            await self._ask(view, {})
            record = Record(time.perf_counter())
            clicking = asyncio.create_task(self._rerun(click=self._button))
            while True:
                frame = await self._ask(view, {})
                shown = frame.get("status", {})
                self.runs_seen |= {frame.get("series", "")} - {""}
                if not shown.get("name", "").startswith(f"Run {self._runs} ("):
                    continue
                if shown["step"] > step:
                    step = shown["step"]
                    record.frames.append(time.perf_counter())
                if shown["trouble"] or shown["message"].startswith("Finished"):
                    break
                await asyncio.sleep(1 / 60)  # a browser asks again at its next paint
        if len(self.runs_seen) != self._runs:
            self.errors.append(f"Student {self._seed} lost a run, or saw another's")
        if f"({self._width}-128 " not in shown["name"] or float(shown["accuracy"][:-1]) < 97:
            self.errors.append(f"Student {self._seed} was shown {shown}")
        await clicking
        await self._rerun()  # for the buttons to change
        self.is_idle = True
        return record

    async def draw(self, seconds: float, waits: list[float]) -> None:
        until = time.perf_counter() + seconds
        await self._rerun(page="draw")
        with suppress(asyncio.CancelledError):
            async with await self._open("/lab/live/draw") as view:
                while time.perf_counter() < until:
                    await self._draw_a_seven(view, waits)

    async def _draw_a_seven(self, view: ClientConnection, waits: list[float]) -> None:
        for points in range(6, len(PEN) + 1, 6):
            lifted = {"tab": "network"} if points == len(PEN) else {}
            asked = time.perf_counter()
            answer = await self._ask(view, {"strokes": [PEN[:points].round(1).tolist()], **lifted})
            waits.append(time.perf_counter() - asked)
            await asyncio.sleep(max(0, STROKE_SECONDS - waits[-1]))
        if answer.get("digit") != "7":
            self.errors.append(f"Student {self._seed}'s 7 was read as {answer.get('digit')}")
        await asyncio.sleep(PAUSE_SECONDS)

    async def _open(self, path: str) -> ClientConnection:
        address = self._server.url.replace("http", "ws", 1) + path
        cookie = {"Cookie": self._cookie}
        return await connect(address, additional_headers=cookie, max_size=None, open_timeout=60)

    async def _ask(self, view: ClientConnection, request: dict[str, Any]) -> dict[str, Any]:
        await view.send(sent := json.dumps(request, separators=(",", ":")))
        received = await view.recv(decode=False)
        self.traffic.append((time.perf_counter(), len(sent) + len(received)))
        answer: dict[str, Any] = json.loads(received)
        if "error" in answer:
            self.errors.append(answer["error"])
        return answer

    async def _rerun(self, click: str = "", page: str = "") -> str:
        """Runs a page's script. Returns the id of the Train button."""
        request, button = BackMsg(), ""
        request.rerun_script.page_name = page
        request.rerun_script.query_string = (
            "" if page else f"preset=quick&hidden={self._width},128&seed={self._seed}"
        )
        request.rerun_script.cached_message_hashes.extend(self._cached)
        if click:
            request.rerun_script.widget_states.widgets.add(id=click, trigger_value=True)
        async with self._rerunning:
            await self._page.send(request.SerializeToString())
            while True:
                received = await self._page.recv(decode=False)
                self.traffic.append((time.perf_counter(), len(received)))
                message = ForwardMsg.FromString(received)
                element = message.delta.new_element
                if message.metadata.cacheable:
                    self._cached.add(message.hash)
                if element.HasField("exception"):
                    self.errors.append(element.exception.message)
                if element.button.label == "Train":
                    button = element.button.id
                if message.HasField("script_finished"):
                    return button
