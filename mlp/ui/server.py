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
from mlp.ui.classroom import entrance
from mlp.ui.launch import EVERY_ADDRESS, network_addresses
from mlp.ui.live import serve_view

ROUTES = [
    WebSocketRoute("/lab/live/{view}", serve_view),
    *entrance.ROUTES,
    *downloads.ROUTES,
    *assets.ROUTES,
]
MIDDLEWARE = [Middleware(AccessCheck)]


def stay_private() -> None:
    """Hold to these whatever flags, variables or other configuration Streamlit was given."""
    config.set_option("browser.gatherUsageStats", False)
    address = st.get_option("server.address")
    if not (is_loopback(address) or session.serving.is_class):
        raise SystemExit(
            f"MLP Lab listens on this computer only, not on {address}. "
            "For a class, use mlp-lab serve --classroom."
        )


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    torch.set_num_threads(1)  # the cores are for the workers
    lab = session.lab()
    for problem in lab.problems:
        print(problem, file=sys.stderr)
    gc.freeze()  # spares every later collection a walk through all of torch
    url = _announce_class() if session.room() else _announce()
    loop = asyncio.get_running_loop()
    loop.run_in_executor(None, assets.packed_plotly)  # while the browser is opening
    if not st.get_option("server.headless"):
        loop.run_in_executor(None, webbrowser.open, url)
    try:
        yield
    finally:
        lab.close()


def _announce() -> str:
    url = f"http://localhost:{st.get_option('server.port')}"
    print(f"MLP Lab is at {url}  (Ctrl+C stops it)", flush=True)
    return url


def _announce_class() -> str:
    teachers = f"{session.serving.address}/teacher?key={session.door().teacher_key}"
    lines = [
        f"Students join at   {entrance.join_link()}",
        f"Teacher's link     {teachers}",
        "Keep the teacher's link secret, and this window off the projector. Ctrl+C stops the app.",
    ]
    addresses = network_addresses()
    if st.get_option("server.address") == EVERY_ADDRESS and len(addresses) != 1:
        advice = f"This computer is also at {', '.join(addresses[1:])}. Choose with --address."
        lines.append(advice if addresses else "This computer is on no network, so nobody can join.")
    print(*lines, sep="\n", flush=True)
    return teachers
