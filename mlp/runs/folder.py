"""The files through which a run's large tensors pass between workers and the server.

Sending them through the process pool would be slow, and hangs it if a worker dies halfway.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from mlp.data.dataset import Split
from mlp.training.head_start import HeadStart


@dataclass(frozen=True)
class RunFolder:
    """A slice reads one slot and writes the other, so a lost slice can always be repeated."""

    path: Path

    def write_slot(self, slot: int, vectors: Tensor) -> None:
        self._write(f"slot-{slot}", vectors)

    def read_slot(self, slot: int, count: int = -1) -> Tensor:
        """The first `count` numbers, or all of them."""
        return self._read(f"slot-{slot}", count)

    def write_snapshot(self, step: int, parameters: Tensor) -> None:
        self._write(f"snapshot-{step}", parameters)

    def read_snapshot(self, step: int) -> Tensor:
        return self._read(f"snapshot-{step}")

    def write_centre(self, centre: Tensor) -> None:
        self._write("centre", centre)

    def read_centre(self) -> Tensor:
        return self._read("centre")

    def write_head_start(self, head_start: HeadStart) -> None:
        examples = head_start.examples
        self.write_centre(head_start.centre)
        self._write("first-parameters", head_start.vectors)
        self._write("own-examples", torch.column_stack([examples.labels, examples.inputs]).float())

    def read_head_start(self) -> HeadStart:
        centre = self.read_centre()
        rows = self._read("own-examples").view(-1, 1 + len(centre))
        examples = Split(rows[:, 1:].to(torch.uint8), rows[:, 0].long())
        return HeadStart(self._read("first-parameters")[None], centre, examples)

    def delete(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def _write(self, name: str, values: Tensor) -> None:
        path = self.path / name
        # In place: truncating a file makes some file systems flush it to the disk every time.
        with path.open("r+b" if path.exists() else "wb") as file:
            file.write(values.cpu().numpy().data)

    def _read(self, name: str, count: int = -1) -> Tensor:
        return torch.from_numpy(np.fromfile(self.path / name, dtype=np.float32, count=count))
