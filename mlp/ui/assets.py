"""The scripts that browsers load. They all come from this computer."""

import gzip
import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path

import plotly
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

STATIC = Path(__file__).with_name("static")

# The address changes with the contents, so that no browser keeps an old script.
_contents = [plotly.__version__.encode(), *(p.read_bytes() for p in sorted(STATIC.glob("*.js")))]
ADDRESS = f"lab/{zlib.crc32(b''.join(_contents)):x}"


@cache
def packed_plotly() -> bytes:
    return gzip.compress((files(plotly) / "package_data/plotly.min.js").read_bytes(), 6)


def _send_plotly(request: Request) -> Response:
    """Packed once, and not again for each of a class's phones. Every browser takes gzip."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "private, max-age=31536000, immutable"}
    return Response(packed_plotly(), headers=headers, media_type="text/javascript")


ROUTES = [
    Route(f"/{ADDRESS}/plotly/plotly.min.js", _send_plotly),
    Mount(f"/{ADDRESS}", StaticFiles(directory=STATIC)),
]
