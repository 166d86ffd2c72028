"""Sends slices to a Dask cluster. Its workers share no disk with us, so files travel with them."""

import tempfile
import threading
import uuid
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from distributed import Client, KilledWorker, Security, WorkerPlugin

from mlp.data import catalogue
from mlp.data.dataset import Dataset
from mlp.errors import LabError
from mlp.runs.folder import RunFolder
from mlp.runs.slices import Slice, SliceResult, run_slice
from mlp.runs.worker import SLICE_DEADLINE_SECONDS, WorkerLostError
from mlp.training.plan import Plan
from mlp.training.presets import MNISTS

CONNECTION_SECONDS = 10

Files = dict[str, bytes]


def security(key: str) -> Security:
    """One file with a certificate and its key, which every member holds and trusts."""
    return Security(tls_ca_file=key, tls_client_cert=key, require_encryption=True)


class _Delivery(WorkerPlugin):
    """Dask gives a plugin to every worker once, and to any that joins later."""

    def __init__(self, data: str, dataset: Dataset) -> None:
        self._data, self._dataset = data, dataset

    def setup(self, worker: object) -> None:
        catalogue.DELIVERED[self._data] = self._dataset

    def teardown(self, worker: object) -> None:
        catalogue.DELIVERED.pop(self._data, None)


class Cluster:
    """Stands for all of the cluster's workers, since Dask chooses which one gets a slice."""

    def __init__(self, address: str, key: str | None = None) -> None:
        if address.startswith("tls://") != bool(key):
            raise LabError("A tls:// address and --cluster-key go together.")
        try:
            self._client = Client(
                address,
                timeout=CONNECTION_SECONDS,
                set_as_default=False,
                security=key and security(key),
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            cause = str(error.__cause__ or error).partition("\n")[0].rstrip(".")
            raise LabError(f"Cannot reach a Dask scheduler at {address}: {cause}.") from None
        self._deliveries: dict[str, str] = {}
        self._delivering = threading.Lock()
        try:
            self.workers = [self] * self._count_workers()
        except LabError:
            self.close()
            raise

    def can_take(self, plan: Plan) -> bool:
        return True

    def run(self, work: Slice) -> SliceResult:
        needed = work.folder.slot(work.slot), work.folder.head_start
        files = {path.name: path.read_bytes() for path in needed if path.exists()}
        try:
            self._deliver(work.plan)
            future = self._client.submit(_run_remotely, work, files, pure=False)
            result, written = future.result(timeout=SLICE_DEADLINE_SECONDS)
        except (KilledWorker, CancelledError, TimeoutError):
            raise WorkerLostError from None
        for name, content in written.items():
            (work.folder.path / Path(name).name).write_bytes(content)
        assert isinstance(result, SliceResult)
        return result

    def restart(self) -> None:
        """Dask looks after its own workers."""

    def close(self) -> None:
        with self._delivering, suppress(OSError):
            while self._deliveries and self._client.status == "running":
                self._client.unregister_worker_plugin(self._deliveries.popitem()[1])
        self._client.close()

    def _count_workers(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=CONNECTION_SECONDS)
            versions = set(self._client.run(version, "mlp-lab").values())
        except TimeoutError:
            raise LabError("The cluster has no workers. Start some with `dask worker`.") from None
        except ImportError:
            versions = set()
        if versions != {version("mlp-lab")}:
            raise LabError(f"Install MLP Lab {version('mlp-lab')} on every worker of the cluster.")
        threads = self._client.nthreads().values()
        if max(threads) > 1:  # torch's settings belong to the process
            raise LabError("Start the cluster's workers with --nthreads 1, and --nworkers N.")
        return len(threads)

    def _deliver(self, plan: Plan) -> None:
        """MNIST comes with the package, and points follow from the settings."""
        data = plan.settings.data
        with self._delivering:
            if not (data in self._deliveries or data in MNISTS or plan.settings.has_points):
                name = f"mlp-lab {uuid.uuid4().hex}"
                self._client.register_plugin(_Delivery(data, plan.settings.dataset()), name=name)
                self._deliveries[data] = name


def _run_remotely(work: Slice, files: Files) -> tuple[SliceResult, Files]:
    with tempfile.TemporaryDirectory(prefix="mlp-lab-") as place:
        folder = Path(place, work.folder.path.name)
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        work = replace(work, folder=RunFolder(folder))
        result = run_slice(work)
        read = work.folder.slot(work.slot), work.folder.head_start
        return result, {
            path.name: path.read_bytes() for path in folder.iterdir() if path not in read
        }
