"""Says whether a difference in accuracy is more than the luck of the seed."""

import math
import warnings
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from mlp.errors import LabError
from mlp.runs.sweeps import Sweep

RISK = 0.05
FEWEST_SEEDS = 3


class Difference(NamedTuple):
    mean: float
    low: float
    high: float

    @property
    def is_real(self) -> bool:
        return self.low > 0 or self.high < 0


def difference(
    first: Sequence[float], second: Sequence[float], examples: int, candidates: int = 2
) -> Difference:
    """Welch's 95% interval for first - second, the best two of some `candidates`.

    Any of their pairs might have come out on top, so the risk is shared between the pairs.
    """
    from scipy import stats  # slow to import

    mean = fmean(first) - fmean(second)
    with warnings.catch_warnings(action="ignore"):  # about seeds that all score the same
        test = stats.ttest_ind(first, second, equal_var=False)
        interval = test.confidence_interval(1 - RISK / math.comb(candidates, 2))
    margin = float(interval.high - interval.low) / 2
    # Accuracy moves a whole example at a time, so seeds that agree exactly prove no more than that.
    margin = max(0 if math.isnan(margin) else margin, 1.5 / examples)
    return Difference(mean, mean - margin, mean + margin)


def verdict(sweep: Sweep) -> str:
    """On the best two. Empty until the sweep has finished, or if it has too few seeds."""
    ranking = sweep.ranking()
    if sweep.is_active or len(ranking) < 2 or min(len(c.runs) for c in ranking[:2]) < FEWEST_SEEDS:
        return ""
    best, second = ranking[:2]
    for cell in (best, second):
        if cell.diverged:
            return (
                f"{cell.name} diverged with {cell.diverged} of its {len(cell.runs)} seeds, "
                "so there is no average to compare."
            )
        if len(cell.accuracies) < FEWEST_SEEDS:
            return ""
    try:
        examples = len(best.runs[0].plan.settings.dataset().validation)
    except LabError as error:
        return str(error)
    gap = difference(best.accuracies, second.accuracies, examples, len(ranking))
    mean, low, high = (f"{100 * value:.2f}" for value in gap)
    seeds = min(len(best.accuracies), len(second.accuracies))
    evidence = f"{mean} points over {seeds} seeds (95% interval: {low} to {high})"
    if gap.is_real:
        return f"It is not luck: {best.name} beats {second.name} by {evidence}."
    return (
        f"It could be luck: {best.name} leads {second.name} by only {evidence}. "
        "More seeds would narrow the interval."
    )
