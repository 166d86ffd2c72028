"""The one access check, which every page, route and socket passes."""

import ipaddress
import re
from collections.abc import Callable
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from mlp.storage import LOCAL_OWNER
from mlp.ui import session

LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
OPEN_TO_ALL = ("/join", "/teacher", "/_stcore/health")
STREAMLIT_FOR_STUDENTS = re.compile(
    r"/_stcore/(stream|host-config|upload_file/.*|bidi-components/.*)"
)
FORM_BYTES = 10_000
POLICY_VIOLATION = 1008


class AccessCheck:
    """Plain ASGI, because Starlette's `BaseHTTPMiddleware` lets every WebSocket through."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        refusal = _refusal_in_class(connection) if session.room() else _refusal_alone(connection)
        if refusal:
            is_socket = scope["type"] == "websocket"
            await (WebSocketClose(POLICY_VIOLATION) if is_socket else refusal)(scope, receive, send)
        elif scope["type"] == "websocket" and session.room():
            line = _GuardedLine(receive, send, lambda: session.admitted(connection) is not None)
            await self._app(scope, line.receive, line.send)
        else:
            await self._app(scope, receive, send)


class _GuardedLine:
    """An open socket would outlive its pass, unless every message were checked."""

    def __init__(self, receive: Receive, send: Send, is_admitted: Callable[[], bool]) -> None:
        self._receive, self._send, self._is_admitted = receive, send, is_admitted
        self._is_cut = False

    async def receive(self) -> Message:
        message = await self._receive()
        if message["type"] == "websocket.receive" and await self._cut():
            return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}
        return message

    async def send(self, message: Message) -> None:
        if not await self._cut():
            await self._send(message)

    async def _cut(self) -> bool:
        if not self._is_cut and not self._is_admitted():
            self._is_cut = True
            with suppress(OSError, RuntimeError):  # the browser may have gone first
                await self._send({"type": "websocket.close", "code": POLICY_VIOLATION})
        return self._is_cut


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def _refusal_alone(connection: HTTPConnection) -> Response | None:
    """A foreign Host is a rebound DNS name."""
    is_local = is_loopback((connection.scope.get("server") or [None])[0])
    host = connection.headers.get("host", "").lower()
    if is_local and LOCAL_HOST.fullmatch(host) and _is_same_origin(connection.headers):
        return None
    message = "MLP Lab answers only its own pages, opened at localhost on this computer."
    return PlainTextResponse(message, 403)


def _refusal_in_class(connection: HTTPConnection) -> Response | None:
    """Only the cookie counts. Not the address: a proxy connects from loopback for anyone."""
    path, headers = connection.scope["path"], connection.headers
    owner = session.admitted(connection)
    if not _is_same_origin(headers):
        return PlainTextResponse("MLP Lab answers only its own pages.", 403)
    if path in OPEN_TO_ALL:
        return _refusal_of_size(headers, FORM_BYTES)
    if owner is None:
        if connection.scope.get("method") == "GET" and "text/html" in headers.get("accept", ""):
            return RedirectResponse("/join", 303)
        return PlainTextResponse("Join the class first, at /join.", 403)
    if (
        owner != LOCAL_OWNER
        and path.startswith("/_stcore/")
        and not STREAMLIT_FOR_STUDENTS.fullmatch(path)
    ):
        return PlainTextResponse("That is for the teacher.", 403)
    return _refusal_of_size(headers, session.lab().allowance(owner).upload_bytes * 1.1)


def _refusal_of_size(headers: Headers, most: float) -> Response | None:
    length = headers.get("content-length", "0")
    if "transfer-encoding" in headers or not length.isdecimal() or int(length) > most:
        return PlainTextResponse("That is too large, or does not say how large it is.", 413)
    return None


def _is_same_origin(headers: Headers) -> bool:
    """A foreign Origin is another site's script or form."""
    host = headers.get("host", "").lower()
    return headers.get("origin", f"http://{host}").lower() in (f"http://{host}", f"https://{host}")
