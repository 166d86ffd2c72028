"""What a setting is, and the kinds of value that one can hold.

Each kind reads a Python value, or the text of a link or a flag, and raises ValueError or
TypeError if it is not `allowed`.
"""

import re
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from mlp.errors import LabError


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    whole: bool = False
    step: float = 1  # for a widget's plus and minus buttons

    @property
    def allowed(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        low, high = (f"{end:,f}".rstrip("0").rstrip(".") for end in (self.low, self.high))
        return f"{kind} from {low} to {high}"

    def read(self, value: Any) -> float:
        number = float(re.sub("^0,", "0.", value.strip()) if isinstance(value, str) else value)
        if isinstance(value, bool) or not self.low <= number <= self.high:
            raise ValueError(value)
        if self.whole and not number.is_integer():
            raise ValueError(value)
        return int(number) if self.whole else number

    def write(self, value: float) -> str:
        return str(value).removesuffix(".0")


@dataclass(frozen=True)
class Choice:
    labels: Mapping[str, str]

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.labels)

    def read(self, value: Any) -> str:
        name = re.sub(r"[\s_]+", "-", str(value).strip().lower())
        for option, label in self.labels.items():
            if name in (option, label.lower().split(" (")[0].replace(" ", "-")):
                return option
        raise ValueError(value)

    def write(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class ChoiceOrId(Choice):
    pattern: re.Pattern[str]

    @property
    def allowed(self) -> str:
        return super().allowed + ", or the id of your own data"

    def read(self, value: Any) -> str:
        return str(value) if self.pattern.fullmatch(str(value)) else super().read(value)


@dataclass(frozen=True)
class Switch:
    allowed = "on or off"

    def read(self, value: Any) -> bool:
        word = str(value).strip().lower()
        if word not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
            raise ValueError(value)
        return word in ("on", "true", "yes", "1")

    def write(self, value: bool) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Widths:
    most_layers: int
    widest: int

    @property
    def allowed(self) -> str:
        return (
            f"up to {self.most_layers} widths, each from 1 to {self.widest:,} "
            "(such as 256,128), or none"
        )

    def read(self, value: Any) -> tuple[int, ...]:
        if isinstance(value, str):
            text = value.lower().strip(" ,()[]")
            # A dash separates only between digits, so that "-5" stays a negative width.
            value = [] if text in ("", "none") else re.split(r"\s*[,;]\s*|\s+|(?<=\d)-", text)
        elif isinstance(value, int | None):
            value = [] if value is None else [value]
        width = Number(1, self.widest, whole=True)
        widths = tuple(int(width.read(part)) for part in value)
        if len(widths) > self.most_layers:
            raise ValueError(value)
        return widths

    def write(self, value: tuple[int, ...]) -> str:
        return ",".join(map(str, value)) or "none"


@dataclass(frozen=True)
class Several:
    labels: Mapping[str, str]

    @property
    def allowed(self) -> str:
        return "any of " + ", ".join(self.labels) + ", or none"

    def read(self, value: Any) -> tuple[str, ...]:
        names = set(re.findall(r"[^\s,]+", value.lower()) if isinstance(value, str) else value)
        if not names <= {*self.labels, "none"}:
            raise ValueError(value)
        return tuple(name for name in self.labels if name in names)

    def write(self, value: tuple[str, ...]) -> str:
        return ",".join(value) or "none"


@dataclass(frozen=True)
class PointList:
    most: int
    reach: float
    classes: int

    @property
    def allowed(self) -> str:
        return (
            f"up to {self.most} points such as 1.5_-2_0, each x_y_class, with x and y within "
            f"±{self.reach:g} and a class from 0 to {self.classes - 1}"
        )

    def read(self, value: Any) -> tuple[tuple[float, float, int], ...]:
        if isinstance(value, str):
            value = [point.split("_") for point in value.split() if point != "none"]
        if len(value) > self.most:
            raise ValueError(value)
        place, label = Number(-self.reach, self.reach), Number(0, self.classes - 1, whole=True)
        return tuple((place.read(x), place.read(y), int(label.read(c))) for x, y, c in value)

    def write(self, value: tuple[tuple[float, float, int], ...]) -> str:
        return " ".join("_".join(map(str, point)) for point in value) or "none"


ValueKind = Number | Choice | Switch | Widths | Several | PointList

T = TypeVar("T")


@dataclass(frozen=True)
class Setting:
    label: str
    kind: ValueKind
    help: str

    def read(self, name: str, value: Any) -> Any:
        try:
            return self.kind.read(value)
        except (ValueError, TypeError, OverflowError):
            raise LabError(
                f"{self.label} ({name}) must be {self.kind.allowed}, not {reprlib.repr(value)}."
            ) from None

    def shown(self, text: str) -> str:
        """A value as it is written, but with a choice's label for its name."""
        if not isinstance(self.kind, Choice | Several):
            return text
        return ", ".join(self.kind.labels.get(name, name) for name in text.split(","))


def setting(default: T, label: str, kind: ValueKind, help: str) -> T:
    return field(default=default, metadata={"setting": Setting(label, kind, help)})
