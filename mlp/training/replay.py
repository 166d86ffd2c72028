"""Replays a step on a GPU as a CUDA graph.

Launching a small kernel from Python takes far longer than running it. A graph records the
step's kernels once, reading from fixed buffers, and launches them all with one call.
"""

from functools import cache

import torch
from torch import Tensor

from mlp.training.batches import Batch
from mlp.training.step import Step


def replayed(step: Step) -> Step:
    """`step`, recorded once for each size of batch. The rate must always be the same tensor."""
    recordings: dict[int, tuple[torch.cuda.CUDAGraph, Batch]] = {}

    def replay(batch: Batch, rate: Tensor) -> None:
        size = batch.inputs.shape[0]
        if size not in recordings:
            recordings[size] = _take_and_record(step, batch, rate)
            return
        graph, buffers = recordings[size]
        for buffer, part in zip(buffers, batch, strict=True):
            if buffer is not None and part is not None:
                buffer.copy_(part)
        graph.replay()

    return replay


def _take_and_record(step: Step, batch: Batch, rate: Tensor) -> tuple[torch.cuda.CUDAGraph, Batch]:
    buffers = Batch._make(None if part is None else part.clone() for part in batch)
    graph, stream = torch.cuda.CUDAGraph(), _recording_stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step(buffers, rate)  # the real step, which also loads the kernels; recording runs nothing
        graph.capture_begin()
        step(buffers, rate)
        graph.capture_end()
    torch.cuda.current_stream().wait_stream(stream)
    return graph, buffers


@cache
def _recording_stream() -> torch.cuda.Stream:
    """One for all runs, since cuBLAS keeps a workspace for every stream that it has seen."""
    return torch.cuda.Stream()
