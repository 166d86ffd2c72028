"""Where a run's weights are: in its scratch folder while it trains, and then in the store."""

from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from mlp.data.columns import Column
from mlp.network.activations import ACTIVATIONS
from mlp.network.layers import Network, count_parameters
from mlp.runs.folder import RunFolder, read_numbers, write_numbers
from mlp.runs.store import Listed, SavedRun
from mlp.training.history import History
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.progress import Progress
from mlp.training.scaling import Scaling


@dataclass
class Holdings:
    scratch: RunFolder
    saved: SavedRun
    is_in_scratch: bool = True
    slot: int = 0
    snapshots: set[int] = field(default_factory=set)  # the steps that can still be read
    # Noted at the start, since the data set may be deleted later.
    classes: tuple[str, ...] = ()
    columns: tuple[Column, ...] = ()

    saved_bytes: int = 0  # until the run has ended, what it will need
    saved_row: Listed | None = None
    saved_progress: Progress | None = None
    saved_snapshots: set[int] = field(default_factory=set)

    def enter_scratch(self, source: Plan | Model) -> None:
        named = source if isinstance(source, Model) else source.settings.dataset()
        self.classes, self.columns = named.classes, named.columns
        self.scratch.path.mkdir(parents=True)
        self.is_in_scratch = True

    def return_to_scratch(self, plan: Plan) -> None:
        """So that a saved run can go on."""
        self.enter_scratch(plan)
        if plan.has_head_start:
            self.scratch.write_head_start(self.saved.read_head_start())
        if self.saved_progress:
            self.write_model(self.saved.read_model(), self.saved.read_memory())

    def leave_scratch(self) -> None:
        self.is_in_scratch, self.snapshots = False, set(self.saved_snapshots)
        self.scratch.delete()

    def write_model(self, model: Model, *memory: Tensor) -> None:
        vectors = torch.cat([model.network.parameters[None], *memory])
        write_numbers(self.scratch.slot(self.slot), vectors)
        write_numbers(self.scratch.centre, model.scaling.centre)

    def read_model(self, plan: Plan, progress: Progress, history: History) -> Model:
        if not self.is_in_scratch:
            return replace(self.saved.read_model(), plan=plan, progress=progress, history=history)
        settings = plan.settings
        parameters = read_numbers(self.scratch.slot(self.slot), count_parameters(settings.widths))
        network = Network(settings.widths, ACTIVATIONS[settings.activation], parameters)
        scaling = Scaling(settings.input_divisor, read_numbers(self.scratch.centre))
        return Model(network, scaling, self.classes, plan, progress, history, self.columns)

    def read_vectors(self, plan: Plan) -> Tensor:
        return _rows(read_numbers(self.scratch.slot(self.slot)), plan)

    def read_snapshot(self, plan: Plan, step: int) -> Tensor:
        """The parameters are its first row."""
        if step in self.saved_snapshots:
            return self.saved.read_snapshot(step)
        return _rows(read_numbers(self.scratch.snapshot(step)), plan)


def _rows(numbers: Tensor, plan: Plan) -> Tensor:
    return numbers.view(-1, count_parameters(plan.settings.widths))
