"""The one access check, which every page, route and socket passes."""

import ipaddress
import re

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")


class AccessCheck:
    """Plain ASGI, because Starlette's `BaseHTTPMiddleware` lets every WebSocket through."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_allowed(scope):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(code=1008)(scope, receive, send)
        else:
            message = "MLP Lab answers only its own pages, opened at localhost on this computer."
            await PlainTextResponse(message, status_code=403)(scope, receive, send)


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def _is_allowed(scope: Scope) -> bool:
    """A foreign Host is a rebound DNS name, and a foreign Origin is another site's script."""
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    return (
        is_loopback((scope.get("server") or [None])[0])
        and LOCAL_HOST.fullmatch(host) is not None
        and headers.get("origin", f"http://{host}").lower() in (f"http://{host}", f"https://{host}")
    )
