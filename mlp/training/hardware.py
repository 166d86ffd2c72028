"""Where a run's arithmetic is done. It is settled once, since it decides the rounding."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch

from mlp.errors import LabError
from mlp.network.layers import count_parameters
from mlp.training.settings import Settings

# Rough costs, from benchmarks/epochs.py. They only have to tell a short run from a long one.
CPU_OPERATIONS_A_SECOND = 150e9
CPU_SECONDS_A_LAYER_STEP = 40e-6
GPU_START_SECONDS = 0.7

# Below this many operations a step, threads spend longer waiting for each other than they save.
THREADED_STEP_OPERATIONS = 1e9
MOST_AUTOMATIC_THREADS = 8


def step_operations(settings: Settings) -> int:
    """A multiplication and an addition for each weight, in each of three matrix products."""
    return 6 * count_parameters(settings.widths) * settings.batch_size


@dataclass(frozen=True)
class Hardware:
    device: str
    precision: str
    threads: int

    @classmethod
    def choose(cls, settings: Settings, steps: int) -> "Hardware":
        if settings.device == "cuda" and not torch.cuda.is_available():
            raise LabError(
                "Device (device) is cuda, but torch finds no CUDA GPU here. Choose auto or cpu."
            )
        operations, device = step_operations(settings), settings.device
        if device == "auto":
            overhead = CPU_SECONDS_A_LAYER_STEP * (len(settings.hidden) + 1)
            cpu_seconds = steps * (operations / CPU_OPERATIONS_A_SECOND + overhead)
            worth_it = cpu_seconds > GPU_START_SECONDS and torch.cuda.is_available()
            device = "cuda" if worth_it else "cpu"
        threads = 1
        if device == "cpu" and operations > THREADED_STEP_OPERATIONS:
            # Half of the logical cores: the browser and the server need some too.
            threads = min(max(1, (os.cpu_count() or 1) // 2), MOST_AUTOMATIC_THREADS)
        return cls(device, settings.precision, settings.threads or threads)

    def describe(self) -> str:
        if self.device == "cuda":
            name = f"GPU ({torch.cuda.get_device_name()})"
        else:
            name = "CPU" if self.threads == 1 else f"CPU ({self.threads} threads)"
        return name if self.precision == "float32" else f"{name}, {self.precision}"

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Set torch up for this run, and leave it as the calling program had it."""
        threads = torch.get_num_threads()
        torch.set_num_threads(self.threads)
        torch.set_flush_denormal(True)  # vanishingly small numbers are very slow otherwise
        try:
            with torch.inference_mode():
                yield
        finally:
            torch.set_flush_denormal(False)
            torch.set_num_threads(threads)
