"""Random numbers that depend only on the seed, on what they are for, and on their position.

So a run needs no generator state to resume, and a GPU draws the very numbers that a CPU does.
"""

import zlib

import torch
from torch import Tensor


def generator(seed: int, purpose: str) -> torch.Generator:
    return torch.Generator().manual_seed(_key(seed, purpose))


def uniform(seed: int, purpose: str, rows: range, columns: int, device: torch.device) -> Tensor:
    """These rows of an endless table of numbers in [0, 1), by the SplitMix64 hash.

    torch's own generators differ between devices, and the CPU's cannot skip ahead.
    """
    start = (_key(seed, purpose) << 30) + rows.start * columns
    x = torch.arange(start, start + len(rows) * columns, device=device)
    x *= 0x9E3779B97F4A7C15 - 2**64  # as signed 64-bit numbers, which wrap around
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        x ^= (x >> shift) & ((1 << (64 - shift)) - 1)
        x *= factor - 2**64
    top_bits = (x >> 40) & 0xFFFFFF
    return (top_bits.float() / 2**24).view(len(rows), columns)


def _key(seed: int, purpose: str) -> int:
    return zlib.crc32(f"{seed} {purpose}".encode())
