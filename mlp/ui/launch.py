"""Starts the app, from a checkout or from an installed package."""

import socket
from contextlib import suppress
from pathlib import Path

import click
from streamlit.web import cli as streamlit_cli

from mlp.errors import LabError
from mlp.training.kinds import Number, Setting

ADDRESS = "127.0.0.1"
PORT = Setting("Port", Number(1, 65535, whole=True), "Where the app listens.")


def launch(port: str | None, open_browser: bool) -> None:
    # Flags outrank the user's own Streamlit configuration and environment.
    arguments = ["run", str(_app_script()), "--server.address", ADDRESS]
    if port is not None:
        arguments += ["--server.port", str(_free_port(PORT.read("port", port)))]
    if not open_browser:
        arguments += ["--server.headless", "true"]
    with suppress(click.Abort):  # Ctrl+C is how the app is meant to be closed
        streamlit_cli.main(arguments, prog_name="streamlit", standalone_mode=False)


def _app_script() -> Path:
    package = Path(__file__).parents[1]
    installed = package / "site" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _free_port(port: int) -> int:
    try:
        socket.create_server((ADDRESS, port)).close()
    except OSError:
        raise LabError(f"Port {port} is in use or reserved. Choose another with --port.") from None
    return port
