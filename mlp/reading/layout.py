"""Groups marks into digits, and digits into lines."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from mlp.data.framing import Box, Mark
from mlp.errors import LabError

# How sure the network is that each mark is one digit. It settles what geometry cannot.
Judge = Callable[[Sequence[Mark]], list[float]]

MOST_MARKS = 1000
NEIGHBOURS = 6
SMALLEST_DIGIT = 0.33  # of the usual height; anything less is a speck, a point or a dash


def lines_of_digits(marks: list[Mark], judge: Judge) -> list[list[Mark]]:
    if len(marks) > MOST_MARKS:
        raise LabError(f"There are too many separate marks to read: the limit is {MOST_MARKS:,}.")
    if not marks:
        return []
    digits = _join(_without_frames(marks), judge)
    usual = _usual_height(digits)
    digits = [d for d in digits if d.box.height >= SMALLEST_DIGIT * usual and d.box.size > 0]
    return _lines([part for digit in digits for part in _split(digit, judge)])


def _usual_height(marks: list[Mark]) -> float:
    """A median in which tall marks count for more, so that specks don't decide it."""
    heights = np.sort([mark.box.height for mark in marks])
    weights = (heights**2).cumsum()
    return float(heights[np.searchsorted(weights, weights[-1] / 2)])


def _without_frames(marks: list[Mark]) -> list[Mark]:
    """A form's box, or a ring drawn round a digit, would be read as a 0."""
    boxes = np.array([mark.box for mark in marks])
    heights = boxes[:, 3] - boxes[:, 1]

    def is_frame(mark: Mark) -> bool:
        inside = (boxes[:, :2] > mark.box[:2]).all(1) & (boxes[:, 2:] < mark.box[2:]).all(1)
        large = np.flatnonzero(inside & (heights > 0.25 * mark.box.height))
        return any(_surrounds(mark, marks[index]) for index in large[:3])

    return [mark for mark in marks if not is_frame(mark)]


def _surrounds(outer: Mark, inner: Mark) -> bool:
    x, y = (outer.points - inner.box.middle).T
    on_all_sides = np.histogram(np.arctan2(y, x), 12, (-np.pi, np.pi))[0].all()
    if not on_all_sides or _gap(outer, inner) < 0.03 * outer.box.height:
        return False
    thinnest, longest = np.linalg.eigvalsh(np.cov(inner.points.T))
    from_corners = np.abs(outer.points - outer.box.middle) / (outer.box.width, outer.box.height)
    is_square = from_corners.sum(axis=1).max() > 0.9
    return bool(is_square or thinnest > longest / 50)  # a line in an oval is a slashed 0


def _join(marks: list[Mark], judge: Judge) -> list[Mark]:
    """Nearest first, so that a stroke between two digits goes to the nearer."""
    usual = _usual_height(marks)
    pairs = sorted((_gap(marks[i], marks[j]), i, j) for i, j in _neighbours(marks))
    group_of, groups = list(range(len(marks))), dict(enumerate(marks))
    refused = set()
    for _ in range(2):  # two pieces may only fit together once others have joined them
        for gap, i, j in pairs:
            a, b = group_of[i], group_of[j]
            if a == b or (pair := frozenset([groups[a], groups[b]])) in refused:
                continue
            if _is_one_digit(groups[a], groups[b], gap, usual, judge):
                groups[a] = Mark.joining([groups[a], groups.pop(b)])
                group_of = [a if group == b else group for group in group_of]
            else:
                refused.add(pair)
    return list(groups.values())


def _neighbours(marks: list[Mark]) -> set[tuple[int, int]]:
    """Each mark with the few nearest to it, so that a crowded page is not compared all with all."""
    boxes = np.array([mark.box for mark in marks])
    starts, ends = boxes[:, :2], boxes[:, 2:]
    gaps = np.maximum(starts[:, None] - ends, starts - ends[:, None]).max(axis=2)
    sizes = (ends - starts).max(axis=1)
    return {
        (min(i, j), max(i, j))
        for i, row in enumerate(gaps)
        for j in np.argsort(row)[: NEIGHBOURS + 1].tolist()
        if i != j and row[j] <= 0.6 * max(sizes[i], sizes[j])
    }


def _is_one_digit(a: Mark, b: Mark, gap: float, usual: float, judge: Judge) -> bool:
    short, tall = sorted((a, b), key=lambda mark: mark.box.height)
    both = Mark.joining([a, b])
    height = max(both.box.height, usual, 1e-9)
    ratio, nearness = short.box.height / max(tall.box.height, 1e-9), gap / height
    narrower = max(min(a.box.width, b.box.width), 0.1 * height)
    overlap = (a.box.width + b.box.width - both.box.width) / narrower
    # Digits on one line share most of their height, and those on two lines none of it.
    level = (a.box.height + b.box.height - both.box.height) / height

    if both.box.width > 2 * height or nearness > 0.45:
        return False
    if short.box.size < 0.15 * height:  # a speck, which would only pull the digit off centre
        return nearness < 0.08
    if ratio < 0.45:  # a bar, a flag or a foot
        if both.box.height > 1.7 * tall.box.height:
            return False
        return nearness < 0.25 or judge([both])[0] > 0.5 * judge([tall])[0]
    if level > 0.2 and overlap > 0.6 and nearness < 0.04:  # they cross
        return both.box.width < 1.2 * height or judge([both])[0] > 0.5
    if nearness > 0.22:
        return False

    together, apart = judge([both])[0], min(judge([a, b]))
    if level < 0.2:  # the two rings of an 8, or digits on two lines
        is_close = nearness < (
            0.1 if both.box.height < 1.4 * usual or together > 0.99 > apart else 0.06
        )
        is_broken_line = a.is_filled and gap < both.pen and overlap > 0.3
        return is_broken_line or (is_close and (together > 0.6 or together > apart))
    if level < 0.65:  # such as the two halves of a 4
        return together > (0.5 if nearness < 0.08 else 0.9) or together > apart
    if nearness < 0.04 and both.box.width < height:
        return together > 0.9 or together > apart
    return together > 0.9 > apart


def _gap(a: Mark, b: Mark) -> float:
    some, others = (mark.points[:: 1 + len(mark.points) // 150] for mark in (a, b))
    x, y = (some[:, None, axis] - others[:, axis] for axis in (0, 1))
    return float(np.sqrt((x * x + y * y).min()))


def _split(mark: Mark, judge: Judge, cuts_left: int = 3) -> list[Mark]:
    """Cuts apart digits that touch, if the mark is no digit and its parts clearly are."""
    box = mark.box
    if not cuts_left or not 0.9 * box.height < box.width < 5 * box.height:
        return [mark]
    if judge([mark])[0] > 0.7:
        return [mark]
    across = mark.points[:, 0]
    cuts = box.left + np.linspace(0.2 * box.height, min(1.1 * box.height, 0.85 * box.width), 12)
    sides = [(across < cut, across >= cut) for cut in cuts if across.min() < cut < across.max()]
    options = [[Mark(mark.points[s], mark.pen, mark.is_filled) for s in pair] for pair in sides]
    options = [parts for parts in options if all(p.box.height > 0.65 * box.height for p in parts)]
    if not options:
        return [mark]

    def merit(parts: list[Mark]) -> float:
        """A cut should leave sure digits, and pass through little ink."""
        ink_cut = np.mean(np.abs(across - parts[1].box.left) < 0.04 * box.height)
        is_last = parts[1].box.width < 1.1 * box.height
        return float(np.prod(judge(parts if is_last else parts[:1])) - 2 * ink_cut)

    first, rest = max(options, key=merit)
    parts = [first, *_split(rest, judge, cuts_left - 1)]
    return parts if min(judge(parts)) > 0.9 else [mark]


def _lines(digits: list[Mark]) -> list[list[Mark]]:
    """Left to right, each digit joins the line that ends level with it, so lines may slope."""
    lines: list[list[Mark]] = []
    for digit in sorted(digits, key=lambda mark: mark.box.middle[0]):
        line = min(lines, key=lambda line: _drop(line[-1].box, digit.box), default=None)
        if line and _drop(line[-1].box, digit.box) < 1:
            line.append(digit)
        else:
            lines.append([digit])
    steps = [np.subtract(b.box.middle, a.box.middle) for line in lines for a, b in pairwise(line)]
    slope = float(np.median([down / max(along, 1e-9) for along, down in steps] or 0))
    return sorted(lines, key=lambda line: line[0].box.middle[1] - slope * line[0].box.middle[0])


def _drop(left: Box, right: Box) -> float:
    """How far off level two digits are. Under 1, they can be neighbours on a line."""
    along, down = np.subtract(right.middle, left.middle)
    allowed = 0.6 * max(left.height, right.height) + 0.15 * along
    return float(abs(down) / max(allowed, 1e-9))
