"""The files through which a run's large tensors pass between workers and the server.

Sending them through the process pool would be slow, and hangs it if a worker dies halfway.
They are temporary: `store.py` has the lasting ones.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from mlp.errors import LabError
from mlp.training.head_start import HeadStart


@dataclass(frozen=True)
class RunFolder:
    """A slice reads one slot and writes the other, so a lost slice can always be repeated."""

    path: Path

    def slot(self, slot: int) -> Path:
        return self.path / f"slot-{slot}"

    def snapshot(self, step: int) -> Path:
        return self.path / f"snapshot-{step}"

    @property
    def centre(self) -> Path:
        return self.path / "centre"

    @property
    def head_start(self) -> Path:
        return self.path / "head-start"

    def write_head_start(self, head_start: HeadStart) -> None:
        self.head_start.write_bytes(safetensors.torch.save(head_start.as_tensors()))

    def read_head_start(self) -> HeadStart:
        return HeadStart.from_tensors(safetensors.torch.load(self.head_start.read_bytes()))

    def delete(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)


def write_numbers(path: Path, values: Tensor) -> None:
    # In place: truncating a file makes some file systems flush it to the disk every time.
    with path.open("r+b" if path.exists() else "wb") as file:
        file.write(values.cpu().contiguous().numpy().data)


def read_numbers(path: Path, count: int = -1) -> Tensor:
    """The first `count`, or all of them."""
    try:
        return torch.from_numpy(np.fromfile(path, dtype=np.float32, count=count))
    except OSError as error:
        raise LabError(f"Cannot read {path}: {error.strerror}.") from None
