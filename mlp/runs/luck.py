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
FEWEST_EXAMPLES = 1.5  # that two must differ by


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
    """Welch's 95% interval for first - second.

    If they are the best of more `candidates`, any pair might have come out on top,
    so the risk is shared by all pairs.
    """
    from scipy import stats  # slow to import

    mean = fmean(first) - fmean(second)
    with warnings.catch_warnings(action="ignore"):  # about seeds that all score the same
        test = stats.ttest_ind(first, second, equal_var=False)
        interval = test.confidence_interval(1 - RISK / math.comb(candidates, 2))
    margin = float(interval.high - interval.low) / 2
    # Accuracy moves a whole example at a time, so seeds that agree exactly prove no more than that.
    margin = max(0 if math.isnan(margin) else margin, FEWEST_EXAMPLES / examples)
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
    gap = difference(best.accuracies, second.accuracies, examples)
    mean, low, high = (f"{100 * value:.2f}" for value in gap)
    seeds = min(len(best.accuracies), len(second.accuracies))
    evidence = f"{mean} points over {seeds} seeds (95% interval: {low} to {high})"
    if gap.mean * examples <= FEWEST_EXAMPLES:
        return (
            f"{examples:,} validation examples cannot tell {best.name} from {second.name}: "
            f"they differ by {evidence}."
        )
    if not gap.is_real:
        return (
            f"It could be luck: {best.name} leads {second.name} by {evidence}. "
            "More seeds would narrow the interval."
        )
    candidates = sum(cell.accuracy is not None for cell in ranking)
    if difference(best.accuracies, second.accuracies, examples, candidates).is_real:
        return f"It is not luck: {best.name} beats {second.name} by {evidence}."
    return (
        f"It may be real: {best.name} leads {second.name} by {evidence}. "
        f"But among {candidates} candidates one can shine by chance, so repeat just these two."
    )
