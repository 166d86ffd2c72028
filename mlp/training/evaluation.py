"""Scores a network by plain loss and accuracy: no smoothing, penalty, dropout or distortion."""

from typing import NamedTuple

import torch

from mlp.data.dataset import Split
from mlp.network.layers import Network
from mlp.network.propagation import forward, negative_log_likelihood
from mlp.training.scaling import Scaling

EXAMPLES_AT_ONCE = {"cpu": 500, "cuda": 10_000}


class Score(NamedTuple):
    loss: float
    accuracy: float


def score(network: Network, scaling: Scaling, examples: Split) -> Score:
    parts = examples.inputs.split(EXAMPLES_AT_ONCE[examples.inputs.device.type])
    scores = torch.cat([forward(network, scaling(part)).scores for part in parts])
    loss = negative_log_likelihood(scores, examples.labels).mean()
    right = (scores.argmax(dim=1) == examples.labels).sum()
    return Score(loss.item(), right.item() / len(examples))
