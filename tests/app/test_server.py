"""The real server, from the outside. Every connection here is to it, on loopback."""

import http.client
import json
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from mlp.ui.assets import ADDRESS
from tests.browser.harness import SERVE, SEVEN, free_port, running_server
from tests.support import wait_until

APP = str(Path(__file__).parents[2] / "app.py")
STREAMLIT = (sys.executable, "-m", "streamlit", "run", APP, "--server.headless=true")
PATHS = [
    "/",
    "/draw",
    "/_stcore/health",
    f"/{ADDRESS}/train.js",
    f"/{ADDRESS}/plotly/plotly.min.js",
]


@pytest.fixture(scope="module")
def server():
    with running_server(environment={"STREAMLIT_SERVER_ADDRESS": "0.0.0.0"}) as server:
        yield server
        assert "Traceback" not in server.log


def http_status(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def open_socket(server, path, host=None, origin=None):
    line = socket.create_connection(("127.0.0.1", server.port))
    return connect(f"ws://{host or '127.0.0.1'}:{server.port}{path}", sock=line, origin=origin)


def listening_on(server):
    return {c.laddr.ip for c in server.process.net_connections() if c.status == "LISTEN"}


@pytest.mark.parametrize("path", PATHS)
def test_pages_and_routes_refuse_a_foreign_host_or_origin(server, path):
    assert http_status(server, path) == 200
    assert http_status(server, path, Host="localhost:9", Origin="http://localhost:9") == 200
    for host in ("school.example", "localhost.school.example", "localhost@school.example"):
        assert http_status(server, path, Host=host) == 403
    for origin in ("http://school.example", "null", "http://127.0.0.1:1"):
        assert http_status(server, path, Origin=origin) == 403


@pytest.mark.parametrize("path", ["/lab/live/train", "/lab/live/draw", "/_stcore/stream"])
def test_sockets_refuse_a_foreign_host_or_origin(server, path):
    with open_socket(server, path, origin=server.url) as line:
        assert line.response.status_code == 101
    for foreign in ({"host": "school.example"}, {"origin": "http://localhost:1"}):
        with pytest.raises(InvalidStatus, match="403"), open_socket(server, path, **foreign):
            pass


def test_a_bad_request_gets_a_message_and_the_socket_goes_on(server):
    bad = [b"\x00", b"", "{", "[]", "{}", '{"strokes": [[1, 2]]}', '{"strokes": [[[NaN, 1]]]}']
    with open_socket(server, "/lab/live/draw") as line:
        for request in [*bad, json.dumps({"strokes": [[[1, 2]] * 50_001]})]:
            line.send(request)
            assert list(json.loads(line.recv())) == ["error"]
        line.send(json.dumps({"strokes": SEVEN, "network": ["?"]}))
        assert json.loads(line.recv())["digit"] == "7"


def test_the_command_listens_on_loopback_whatever_the_environment(server):
    assert listening_on(server) == {"127.0.0.1"}


def test_streamlit_run_listens_on_loopback_and_no_worker_outlives_it(tmp_path):
    with running_server([*STREAMLIT, "--server.port"], {"TMPDIR": str(tmp_path)}) as server:
        assert listening_on(server) == {"127.0.0.1"}
        workers = server.workers
        assert workers
        assert list(tmp_path.glob("mlp-lab-*"))
        wait_until(lambda: not any(worker.cpu_percent(0.3) for worker in workers))  # started up
        server.process.kill()

    def has_ended(worker):
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(has_ended, workers)))
    assert not list(tmp_path.glob("mlp-lab-*"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_closes_the_app_quietly():
    with running_server() as server, open_socket(server, "/lab/live/train") as line:
        for _ in range(2):  # the second question is left waiting for news
            line.send("{}")
        line.recv()
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
        assert "Traceback" not in server.log


def test_streamlit_run_refuses_to_serve_the_network():
    command = [*STREAMLIT, "--server.address=0.0.0.0", f"--server.port={free_port()}"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode != 0
    assert "this computer only" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_port_in_use_is_named(server):
    result = subprocess.run([*SERVE, str(server.port)], capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert f"Port {server.port} is in use" in result.stderr
