"""Whose a run is, what it is called, and how much of it is kept."""

import secrets
import time
from dataclasses import dataclass, field
from enum import StrEnum

from mlp.runs.pace import DEFAULT_PACE

LONGEST_NAME = 60


class Detail(StrEnum):
    FULL = "full"  # snapshots all along, which are saved too
    BRIEF = "brief"  # a few, until the next run; only curves and the latest weights are saved
    SWEEP = "sweep"  # curves and the latest weights


SNAPSHOTS = {Detail.FULL: 40, Detail.BRIEF: 10, Detail.SWEEP: 2}


@dataclass(frozen=True, kw_only=True)
class Label:
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    owner: str
    page: str  # where it was started
    number: int = 0  # counted for each owner and page
    name: str = ""  # given by its owner
    trial: dict[str, str] = field(default_factory=dict)  # its place in a sweep or a lesson
    parent: str = ""  # the id of the run whose weights it started from
    is_borrowed: bool = False  # its weights, or an ancestor's, were uploaded
    detail: Detail = Detail.FULL
    created: float = field(default_factory=time.time)
    pace: str = DEFAULT_PACE
    is_paused: bool = False  # as stored; a live run has its own status

    @property
    def is_in_sweep(self) -> bool:
        return self.page.startswith("sweep")


def tidy_name(name: str) -> str:
    return " ".join(name.split())[:LONGEST_NAME]
