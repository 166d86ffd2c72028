"""Starts the app, from a checkout or from an installed package."""

import ipaddress
import socket
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import click
import psutil
from streamlit.web import cli as streamlit_cli

from mlp.classroom.room import MOST_MESSAGE_BYTES
from mlp.errors import LabError
from mlp.runs.worker import Worker
from mlp.training.kinds import Number, Setting
from mlp.ui import session

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
PORT = Setting("Port", Number(1, 65535, whole=True), "Where the app listens.")
USUAL_PORTS = range(8501, 8601)
# Virtual adapters, which no phone can reach.
UNLIKELY_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtualbox", "tun", "utun")


def launch(
    port: str | None,
    open_browser: bool,
    cluster: Sequence[Worker] = (),
    classroom: bool = False,
    address: str | None = None,
    public_url: str | None = None,
) -> None:
    address = _checked(address or EVERY_ADDRESS) if classroom else LOOPBACK
    chosen = _free_port(address, port)
    session.serving.is_class, session.serving.cluster = classroom, cluster
    # Flags outrank the user's own Streamlit configuration and environment.
    arguments = [
        "run",
        str(_app_script()),
        f"--server.address={address}",
        f"--server.port={chosen}",
    ]
    if not open_browser:
        arguments.append("--server.headless=true")
    if classroom:
        session.serving.address = _public(public_url or f"http://{_reachable(address)}:{chosen}")
        arguments.append(f"--server.maxMessageSize={MOST_MESSAGE_BYTES // 10**6}")
    # Now, so that what is wrong with a stored class is said plainly.
    with closing(session.lab()), suppress(click.Abort):  # Ctrl+C is how the app is closed
        session.room()
        streamlit_cli.main(arguments, prog_name="streamlit", standalone_mode=False)


def network_addresses() -> list[str]:
    """This computer's, likeliest first."""
    adapters, found = psutil.net_if_stats(), []
    for name, addresses in psutil.net_if_addrs().items():
        for each in addresses:
            if each.family == socket.AF_INET and name in adapters and adapters[name].isup:
                ip = ipaddress.ip_address(each.address)
                is_unlikely = name.lower().startswith(UNLIKELY_ADAPTERS) or ip.is_link_local
                if not ip.is_loopback:
                    found.append((is_unlikely, not ip.is_private, each.address))
    return [address for *_, address in sorted(found, key=lambda each: each[:2])]


def _app_script() -> Path:
    package = Path(__file__).parents[1]
    installed = package / "site" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _checked(address: str) -> str:
    try:
        socket.create_server((address, 0)).close()
    except (OSError, UnicodeError):
        own = ", ".join([*network_addresses(), LOOPBACK])
        raise LabError(
            f"{address} is not an IPv4 address of this computer. It has {own}."
        ) from None
    return address


def _reachable(address: str) -> str:
    return [*network_addresses(), LOOPBACK][0] if address == EVERY_ADDRESS else address


def _public(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/"):
            return f"{parts.scheme}://{parts.netloc}"
    raise LabError("The public address must be like https://lab.school.example, with no path.")


def _free_port(address: str, wanted: str | None) -> int:
    for port in USUAL_PORTS if wanted is None else [PORT.read("port", wanted)]:
        with suppress(OSError):
            socket.create_server((address, port)).close()
            return int(port)
    raise LabError(f"Port {port} is in use or reserved. Choose another with --port.")
