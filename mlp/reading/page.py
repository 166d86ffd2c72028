"""What a drawing and a picture have in common, once the ink has been found."""

from dataclasses import dataclass, field

from mlp.data.framing import Box, Mark, Pixels


@dataclass(frozen=True, eq=False)
class Page:
    marks: list[Mark]
    box: Box
    scale: float = 1.0  # from the marks' units to the original's
    steps: dict[str, Pixels] = field(default_factory=dict)  # a picture, after each stage


@dataclass(frozen=True)
class Stages:
    """The steps that prepare handwriting. Each can be switched off, to see what it was doing."""

    shadows: bool = field(default=True, metadata={"label": "Even out shadows"})
    lines: bool = field(default=True, metadata={"label": "Remove ruled lines"})
    fit: bool = field(default=True, metadata={"label": "Crop and resize"})
    pen: bool = field(default=True, metadata={"label": "Even out the pen"})
    centre: bool = field(default=True, metadata={"label": "Centre by mass"})


ALL_STAGES = Stages()
