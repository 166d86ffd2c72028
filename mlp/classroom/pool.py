"""The pooled experiment: each student trains with their own value of one setting."""

from collections.abc import Collection, Iterator
from itertools import count, islice

import numpy as np

from mlp.training.settings import Settings

SETTINGS = ("lr", "hidden")
NARROWEST, WIDEST = 1, 512
LOWEST_RATE_SHARE, HIGHEST_RATE_SHARE = 1e-3, 30  # of the handout's rate


def next_value(setting: str, base: Settings, taken: Collection[str]) -> str:
    """One that nobody has, in the widest gap. So any number of students covers the range."""
    candidates = islice(_values(setting, base), 4096)
    return next((value for value in candidates if value not in taken), next(_values(setting, base)))


def _values(setting: str, base: Settings) -> Iterator[str]:
    for share in _halving():
        if setting == "hidden":
            yield str(round(_between(NARROWEST, WIDEST, share)))
        else:
            lr = base.lr * _between(LOWEST_RATE_SHARE, HIGHEST_RATE_SHARE, share)
            yield np.format_float_positional(float(f"{min(max(lr, 1e-6), 1000):.2g}"), trim="-")


def _between(low: float, high: float, share: float) -> float:
    return float(low * (high / low) ** share)


def _halving() -> Iterator[float]:
    """1/2, 0, 1, 1/4, 3/4, 1/8, 5/8 ...: each is the next number's binary digits, backwards."""
    yield from (0.5, 0, 1)
    for number in count(2):
        digits = f"{number:b}"
        yield int(digits[::-1], 2) / 2 ** len(digits)
