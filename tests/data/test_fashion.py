import gzip
import hashlib
import os
import shutil
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import torch

import mlp
from mlp.data import fashion
from mlp.data.dataset import Kind
from mlp.data.fashion import ADDRESS, fashion_mnist, fetch, is_fetched
from mlp.data.idx import idx_dataset
from mlp.data.mnist import FILES, FOLDER
from mlp.storage import data_folder

DEBIAN = Path("/usr/share/datasets/fashion-mnist")


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        monkeypatch.setattr(fashion, "ADDRESS", f"http://127.0.0.1:{closed.getsockname()[1]}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def debian():
    if not DEBIAN.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs dataset-fashion-mnist")
    return DEBIAN


@pytest.fixture
def requested(offline, debian, monkeypatch):
    """Serves Debian's files. They are gzipped differently, and so have other checksums."""
    files = [(debian / f"{name}.gz").read_bytes() for name in FILES]
    downloads = [(len(file), hashlib.sha256(file).hexdigest()) for file in files]
    monkeypatch.setattr(fashion, "DOWNLOADS", downloads)
    paths = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            paths.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=debian)) as server:
        monkeypatch.setattr(fashion, "ADDRESS", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield paths
        server.shutdown()


def test_it_is_fetched_only_on_request_and_only_what_is_wrong(requested):
    assert ADDRESS.startswith("https://")
    with pytest.raises(mlp.LabError, match=r"Data page.*--data fashion-mnist"):
        fashion_mnist()
    assert not requested

    shares = []
    fetch(shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len(set(shares)) > 100
    assert is_fetched()

    shutil.copy(FOLDER / f"{FILES[1]}.gz", data_folder() / "fashion-mnist")
    with pytest.raises(mlp.LabError, match=f"{FILES[1]}.gz does not match"):
        fashion_mnist()
    fetch(shares.append)
    assert requested[4:] == [f"/{FILES[1]}.gz"]
    assert fashion_mnist().examples == 70_000


def test_a_wrong_download_is_not_kept(requested):
    fashion.DOWNLOADS[0] = (1, "0" * 64)
    with pytest.raises(mlp.LabError, match=r"does not match its checksum.*put them in"):
        fetch(lambda share: None)
    assert not list((data_folder() / "fashion-mnist").iterdir())


def test_offline_it_says_where_to_put_the_files():
    with pytest.raises(mlp.LabError, match="could not be reached") as error:
        fetch(lambda share: None)
    for words in (*FILES, fashion.ADDRESS, str(data_folder() / "fashion-mnist")):
        assert words in str(error.value)
    assert not is_fetched()


def test_files_placed_by_hand_reach_89_percent(debian):
    folder = Path(shutil.copytree(debian, data_folder() / "fashion-mnist"))
    packed = folder / f"{FILES[3]}.gz"
    packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
    packed.unlink()

    named, found = fashion_mnist(), idx_dataset(debian)
    assert named.profile == found.profile == (Kind.PICTURES, 50_000, 784, 10)
    assert named.classes == found.classes
    assert named.classes[named.train.labels[0]] == "Ankle boot"
    assert torch.equal(named.train.inputs, found.train.inputs)
    assert torch.equal(named.test.labels, found.test.labels)
    assert mlp.train(data="fashion-mnist", device="cpu").test_accuracy >= 0.89
