"""A worker process that runs slices, and is replaced if it dies or hangs."""

import multiprocessing
import os
import shutil
import signal
import threading
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Protocol

import psutil
import torch

from mlp.runs.label import Detail
from mlp.runs.slices import Slice, SliceResult, forget_when_idle, run_slice
from mlp.training.plan import Plan
from mlp.training.settings import Settings
from mlp.training.trainer import Trainer

MOST_WORKERS = 2  # each costs about 300 MB
SLICE_DEADLINE_SECONDS = 120.0
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)  # Windows has its own scale


class WorkerLostError(Exception):
    """The process died or hung, and its slice has to be repeated."""


class Worker(Protocol):
    def can_take(self, plan: Plan) -> bool: ...

    def run(self, work: Slice) -> SliceResult: ...

    def restart(self) -> None: ...

    def close(self) -> None: ...


class LocalWorker:
    """A pool of one process, so that losing it costs the other workers nothing."""

    def __init__(self, scratch: Path, owns_gpu: bool, deadline: float, warms_up: bool) -> None:
        self._owns_gpu = owns_gpu
        self._scratch = scratch
        self._deadline = deadline
        self._warms_up = warms_up
        self._gives_way = False
        self._start()

    @property
    def pid(self) -> int:
        """Waits until the process is ready for work."""
        return self._pid.result()

    def can_take(self, plan: Plan) -> bool:
        return self._owns_gpu or plan.hardware.device == "cpu"

    def run(self, work: Slice) -> SliceResult:
        try:
            self._pid.result()
            if work.detail is Detail.BRIEF and not self._gives_way:
                self._gives_way = True
                self._pool.submit(_give_way)
            return self._pool.submit(run_slice, work).result(timeout=self._deadline)
        except (BrokenExecutor, TimeoutError):
            raise WorkerLostError from None

    def restart(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        with suppress(BrokenExecutor):
            pid = self.pid
            for process in multiprocessing.active_children():
                if process.pid == pid:
                    process.kill()
        self._pool.shutdown()

    def _start(self) -> None:
        self._gives_way = False
        spawn = multiprocessing.get_context("spawn")
        self._pool: Executor = ProcessPoolExecutor(1, spawn, _tie_to_server, (self._scratch,))
        self._pid: Future[int] = self._pool.submit(
            partial(_warm_up, self._owns_gpu) if self._warms_up else os.getpid
        )


def local_workers(scratch: Path, deadline: float, warm_up: bool) -> list[Worker]:
    # oneDNN keeps code for each shape of product, which thirty widths would make 250 MB.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "96")
    count = min(MOST_WORKERS, os.cpu_count() or 1)
    return [LocalWorker(scratch, index == 0, deadline, warm_up) for index in range(count)]


def _give_way() -> None:
    """For students' runs. A class keeps every core training, and its pages must still be quick."""
    with suppress(psutil.Error):
        psutil.Process().nice(LOW_PRIORITY)


def _tie_to_server(scratch: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then closes us
    threading.Thread(target=_follow_parent, args=(scratch,), daemon=True).start()
    threading.Thread(target=forget_when_idle, daemon=True).start()


def _warm_up(owns_gpu: bool) -> int:
    """A few steps now load the data and the kernels, so that the first click need not."""
    for device in ("cpu", "cuda") if owns_gpu and torch.cuda.is_available() else ("cpu",):
        plan = Plan.start(Settings(device=device))
        with plan.hardware.in_use():
            Trainer(plan).advance(2)
    return os.getpid()


def _follow_parent(scratch: Path) -> None:
    """A server that is killed outright can't close its workers, or clear up."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)
