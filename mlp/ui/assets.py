"""The scripts that browsers load. They all come from this computer."""

import zlib
from pathlib import Path

import plotly
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

STATIC = Path(__file__).with_name("static")

# The address changes with the contents, so that no browser keeps an old script.
_contents = [plotly.__version__.encode(), *(p.read_bytes() for p in sorted(STATIC.glob("*.js")))]
ADDRESS = f"lab/{zlib.crc32(b''.join(_contents)):x}"

ROUTES = [
    Mount(f"/{ADDRESS}/plotly", StaticFiles(packages=[("plotly", "package_data")])),
    Mount(f"/{ADDRESS}", StaticFiles(directory=STATIC)),
]
