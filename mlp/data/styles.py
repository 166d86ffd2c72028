"""Generated digits in styles that MNIST lacks. They are for training only.

Drawing them takes several seconds, so they ship ready-drawn. `generation.py` draws them.
"""

from functools import cache
from pathlib import Path

import numpy as np
import torch

from mlp.data.dataset import Split

PATH = Path(__file__).with_name("styles.npz")
COUNT = 25_000
NOT_A_DIGIT = 10  # a scribble's label: the right answer to it is every digit equally


@cache
def styled_digits() -> Split:
    with np.load(PATH) as stored:
        return Split(torch.from_numpy(stored["pixels"]), torch.from_numpy(stored["labels"]).long())
