"""What the speed benchmarks share: the cores that they may use, and how our trainer is timed."""

import argparse
import os
import tempfile
import time

import psutil
import torch
from threadpoolctl import threadpool_limits

from benchmarks.peers import Result
from mlp.training.fit import fit
from mlp.training.plan import Plan
from mlp.training.settings import Settings

_HOME = tempfile.TemporaryDirectory()  # so that nothing lands among the user's own data
os.environ["MLP_LAB_HOME"] = _HOME.name


def add_cores(parser: argparse.ArgumentParser) -> None:
    every = len(psutil.Process().cpu_affinity())
    parser.add_argument("--cores", type=int, default=every, help="default: all")


def use_cores(count: int) -> None:
    """Before JAX starts its threads, since it has no other way of being told."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])
    torch.set_num_threads(count)
    threadpool_limits(count)


def ours(settings: Settings) -> Result:
    """By the clock around the public trainer: set-up, preparation, curves and final scores too."""
    settings.dataset()
    started = time.perf_counter()
    model = fit(Plan.start(settings))
    return Result(time.perf_counter() - started, model.test_accuracy or 0)
