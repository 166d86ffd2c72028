"""What one owner may use. A teacher's rules reach the runs through this."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from mlp.errors import LabError
from mlp.network.layers import count_parameters
from mlp.runs.label import Detail
from mlp.training.hardware import step_operations
from mlp.training.kinds import Number, Setting
from mlp.training.settings import MAX_PARAMETERS, SETTINGS, Settings

QUOTA_VARIABLE = "MLP_LAB_QUOTA"
QUOTA = Setting("Quota", Number(0, 100_000), "Gigabytes of saved runs.")


def quota_bytes() -> int:
    return round(1e9 * float(QUOTA.read(QUOTA_VARIABLE, os.environ.get(QUOTA_VARIABLE, 10))))


@dataclass(frozen=True)
class Allowance:
    parameters: int = MAX_PARAMETERS
    step_operations: float = float("inf")
    threads: float = float("inf")
    sweep_runs: int = 200
    saved_bytes: int = field(default_factory=quota_bytes)
    unsaved_runs: int = 300  # that are waiting for room
    data_bytes: int = 5 * 10**9
    upload_bytes: int = 10**9
    photo_bytes: int = 10**9
    detail: Detail = Detail.FULL
    saved_on_request: tuple[str, ...] = ("playground", "lesson")  # the pages whose runs are
    seconds_between_pictures: float = 0  # of the weights, which are most of what a page is sent

    sees_test: bool = True
    is_held: bool = False  # its runs get no turns
    given: Settings | None = None  # by a teacher
    locked: tuple[str, ...] = ()  # the settings that must be as given

    def locks(self, settings: Settings) -> dict[str, object]:
        """Those on Train's settings leave Playground free, and the other way round."""
        if self.given is None or self.given.has_points != settings.has_points:
            return {}
        return {name: getattr(self.given, name) for name in self.locked}

    def broken_locks(self, settings: Settings) -> list[str]:
        return [n for n, value in self.locks(settings).items() if getattr(settings, n) != value]

    def check_locks(self, settings: Settings) -> None:
        for name in self.broken_locks(settings):
            raise LabError(f"Your teacher has locked {SETTINGS[name].label}, and this run differs.")

    def check(self, settings: Settings) -> None:
        self.check_locks(settings)
        self.check_limits(settings)

    def check_limits(self, settings: Settings) -> None:
        if (parameters := count_parameters(settings.widths)) > self.parameters:
            raise LabError(
                f"That network has {parameters:,} parameters. "
                f"In a class, the limit is {self.parameters:,}."
            )
        if step_operations(settings) > self.step_operations:
            most = int(self.step_operations // step_operations(replace(settings, batch_size=1)))
            raise LabError(f"In a class, a network this large may have batches of {most} at most.")
        if settings.threads > self.threads:
            raise LabError("In a class, each run has one CPU thread.")


Allowances = Callable[[str], Allowance]  # by owner


def size_text(size: float) -> str:
    scale, unit = (1e9, "GB") if size >= 1e9 else (1e6, "MB") if size >= 1e6 else (1e3, "kB")
    return f"{round(size / scale, 1 if size < 10 * scale else 0):,g}\u00a0{unit}"
