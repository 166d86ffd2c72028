"""Teaches a copy of a trained network a few examples of the user's own."""

import math
from dataclasses import replace

from mlp.data.dataset import Split
from mlp.network.optimisers import OPTIMISERS
from mlp.training.head_start import HeadStart
from mlp.training.model import Model
from mlp.training.plan import Plan

# Most of every batch is still the network's old diet, so that it does not forget.
REPEATS = 150  # of each example, distorted afresh each time
MOST_OWN_SHARE = 0.2
RATE_SHARE = 0.25
FEWEST_EXAMPLES = 20_000
MOST_EPOCHS = 60


def plan_fine_tuning(model: Model, examples: Split) -> tuple[Plan, HeadStart]:
    old = model.settings
    diet = old.real_examples + old.styled_examples
    epochs = min(math.ceil(FEWEST_EXAMPLES / diet), MOST_EPOCHS)
    own = max(len(examples), min(REPEATS * len(examples) // epochs, round(MOST_OWN_SHARE * diet)))
    lr = min(
        model.plan.last_change(model.progress.step).lr, OPTIMISERS[old.optimiser].suitable_rate
    )
    settings = replace(
        old,
        lr=max(RATE_SHARE * lr, 1e-6),
        schedule="warmup-decay",
        epochs=epochs,
        shuffle=True,
        patience=0,
        target_accuracy=0,
    )
    head_start = HeadStart(model.network.parameters[None], model.scaling.centre, examples)
    return replace(Plan.start(settings, own), has_head_start=True), head_start
