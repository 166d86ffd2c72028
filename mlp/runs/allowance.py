"""What one owner may use."""

import os
from dataclasses import dataclass, field

from mlp.runs.label import Detail
from mlp.training.kinds import Number, Setting

QUOTA_VARIABLE = "MLP_LAB_QUOTA"
QUOTA = Setting("Quota", Number(0, 100_000), "Gigabytes of saved runs.")


def quota_bytes() -> int:
    return round(1e9 * float(QUOTA.read(QUOTA_VARIABLE, os.environ.get(QUOTA_VARIABLE, 10))))


@dataclass(frozen=True)
class Allowance:
    saved_bytes: int = field(default_factory=quota_bytes)
    data_bytes: int = 5 * 10**9
    upload_bytes: int = 10**9
    unsaved_runs: int = 300  # that are waiting for room
    sweep_runs: int = 200
    detail: Detail = Detail.FULL


def size_text(size: float) -> str:
    scale, unit = (1e9, "GB") if size >= 1e9 else (1e6, "MB") if size >= 1e6 else (1e3, "kB")
    return f"{round(size / scale, 1 if size < 10 * scale else 0):,g}\u00a0{unit}"
