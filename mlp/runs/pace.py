"""How fast a watched run may go."""

import math
from collections.abc import Callable
from dataclasses import dataclass

EASE_IN_STEPS = 600


def _ease_in(step: int) -> float:
    """Speeding up with every step spreads the first 600 over three seconds."""
    return 8 + 1.6 * step if step < EASE_IN_STEPS else math.inf


@dataclass(frozen=True)
class Pace:
    label: str
    steps_a_second: Callable[[int], float]


PACES = {
    "slow": Pace("Slow motion", lambda step: 3),
    "steady": Pace("Steady", lambda step: 40),
    "ease-in": Pace("Ease in", _ease_in),
    "full": Pace("Full speed", lambda step: math.inf),
}
DEFAULT_PACE = "ease-in"
