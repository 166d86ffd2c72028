"""A real Dask scheduler and two workers on loopback, over TLS, started as the manual says."""

import json
import os
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
import torch
from distributed import Client

import mlp
from mlp.data.catalogue import penguins
from mlp.data.library import add_data
from mlp.runs import cluster
from mlp.runs.lab import Lab
from mlp.training.presets import adjust
from tests.browser.harness import free_port
from tests.support import settled, small, train_in_slices, wait_until


@pytest.fixture
def dask_cluster(tmp_path):
    key = str(tmp_path / "cluster.pem")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=mlp-lab"
    subprocess.run([*certify.split(), "-keyout", key, "-out", key], check=True, capture_output=True)
    address = f"tls://127.0.0.1:{free_port()}"
    tls = [
        "--tls-ca-file",
        key,
        "--tls-cert",
        key,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    dask = [sys.executable, "-m", "dask"]
    commands = [[*dask, "scheduler", "--host", address, *tls]]
    commands += [
        [*dask, "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", *tls]
    ] * 2
    elsewhere = os.environ | {"MLP_LAB_HOME": str(tmp_path / "no data here")}
    processes = [
        psutil.Popen(command, env=elsewhere, stderr=subprocess.DEVNULL) for command in commands
    ]
    try:
        with Client(
            address, security=cluster.security(key), timeout=60, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, key, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_worker_is_killed_and_the_result_is_a_local_runs(dask_cluster):
    address, key, workers = dask_cluster
    table = adjust(small(), {"data": add_data("ada", "birds", penguins()), "epochs": 400})
    with closing(Lab(saves=False, cluster=cluster.Cluster(address, key).workers)) as lab:
        assert len(lab.workers) == 2
        runs = [lab.start("ada", table, "full"), lab.start("bob", small(epochs=150), "full")]
        wait_until(lambda: all(run.step for run in runs))
        workers[0].kill()
        assert any(run.is_active for run in runs)
        for run in runs:
            assert not settled(run).failure
            assert torch.equal(run.model().network.parameters, train_in_slices(run.plan).vectors[0])

    flags = (
        f"sweep --data penguins --vary epochs 1 30 --json --cluster {address} --cluster-key {key}"
    )
    printed = subprocess.check_output([sys.executable, "-m", "mlp", *flags.split()])
    best = json.loads(printed)["ranking"][0]
    assert best["validation_accuracy"] == mlp.train(data="penguins", epochs=30).validation_accuracy


def test_a_cluster_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECTION_SECONDS", 0.3)
    with pytest.raises(mlp.LabError, match="Cannot reach a Dask scheduler"):
        cluster.Cluster(f"tcp://127.0.0.1:{free_port()}")
