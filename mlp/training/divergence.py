"""Notices a run that has blown up."""

import math

from mlp.data.dataset import Split
from mlp.network.layers import Network
from mlp.training.evaluation import score
from mlp.training.scaling import Scaling

SAMPLE = 64
LOSS_GROWTH = 10
WEIGHT_GROWTH = 5
MOST_STEPS_BETWEEN_CHECKS = 256


class DivergenceCheck:
    """Made while `network` still has its first weights, which it is later judged against."""

    def __init__(self, network: Network, scaling: Scaling, examples: Split) -> None:
        self._network, self._scaling, self._sample = network, scaling, examples.sample(SAMPLE)
        self._guessing_loss = math.log(network.widths[-1])
        self._loss_limit = LOSS_GROWTH * max(self._loss(), self._guessing_loss)
        self._weight_limit = WEIGHT_GROWTH * (self._weight_size() + 1)

    def has_diverged(self) -> bool:
        loss = self._loss()
        if math.isnan(loss) or loss > self._loss_limit:
            return True
        # A blow-up often kills every ReLU, and leaves huge weights that only guess.
        return loss > 0.95 * self._guessing_loss and self._weight_size() > self._weight_limit

    @staticmethod
    def is_due(steps_at_this_rate: int) -> bool:
        """Often at first. The steps are fixed, so that slicing can't change where a run ends."""
        interval = max(1, 2 ** steps_at_this_rate.bit_length() // 4)
        return steps_at_this_rate % min(interval, MOST_STEPS_BETWEEN_CHECKS) == 0

    def _loss(self) -> float:
        return score(self._network, self._scaling, self._sample).loss

    def _weight_size(self) -> float:
        return float(self._network.all_weights.norm())
