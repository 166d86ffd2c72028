"""What the server adds to Streamlit: the lab and its workers, routes, and the access check."""

import asyncio
import gc
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
import torch
from starlette.middleware import Middleware
from starlette.routing import WebSocketRoute
from streamlit import config

from mlp.ui import assets, downloads, session
from mlp.ui.access import AccessCheck, is_loopback
from mlp.ui.live import serve_view

ROUTES = [WebSocketRoute("/lab/live/{view}", serve_view), *downloads.ROUTES, *assets.ROUTES]
MIDDLEWARE = [Middleware(AccessCheck)]


def stay_private() -> None:
    """Hold to these whatever flags, variables or other configuration Streamlit was given."""
    config.set_option("browser.gatherUsageStats", False)
    address = st.get_option("server.address")
    if not is_loopback(address):
        raise SystemExit(f"MLP Lab listens on this computer only, not on {address}.")


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    torch.set_num_threads(1)  # the cores are for the workers
    lab = session.lab()
    for problem in lab.problems:
        print(problem, file=sys.stderr)
    gc.freeze()  # spares every later collection a walk through all of torch
    url = f"http://localhost:{st.get_option('server.port')}"
    print(f"MLP Lab is at {url}  (Ctrl+C stops it)", flush=True)
    if not st.get_option("server.headless"):
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, url)
    try:
        yield
    finally:
        lab.close()
