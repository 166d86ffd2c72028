"""Colours that mean the same on every page, and read on light and dark backgrounds alike."""

TRAINING = "#9a86f5"
VALIDATION = "#00a077"
PREVIOUS = "rgba(135, 135, 135, 0.55)"
GRID = "rgba(135, 135, 135, 0.2)"
NEUTRAL = "#888888"

# One diverging scale, safe for colour-blind readers. Zero is the page's own background.
NEGATIVE = "#2b7fe0"
POSITIVE = "#f2760c"

POINT_CLASSES = (NEGATIVE, POSITIVE, "#17a673")

# For things that are also named on the chart: digits, layers, and runs being compared.
SERIES = (
    *("#2b7fe0", "#f2760c", "#17a673", "#d6508f", "#9a86f5"),
    *("#b8a000", "#22b8cf", "#a0683c", "#e5484d", "#888888"),
)


def series(number: int) -> str:
    return SERIES[number % len(SERIES)]
