from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True, eq=False)
class Scaling:
    """Turns raw inputs into the network's: raw / divisor - centre."""

    divisor: float
    centre: Tensor  # (features,)

    @classmethod
    def fit(cls, training_inputs: Tensor, divisor: float, centred: bool) -> "Scaling":
        total = torch.zeros(training_inputs.shape[1], device=training_inputs.device).double()
        if centred:
            # In parts, since summing converts its input to floats, four times the size.
            for part in training_inputs.split(500):
                total += part.float().sum(dim=0)
        return cls(divisor, (total / (len(training_inputs) * divisor)).float())

    def __call__(self, raw: Tensor) -> Tensor:
        return torch.add(-self.centre, raw.float(), alpha=1 / self.divisor)
