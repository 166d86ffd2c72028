"""Runs to export."""

from dataclasses import replace

import torch

import mlp
from mlp.data.columns import Column
from mlp.data.dataset import Dataset, Kind, Split
from mlp.data.library import add_data
from mlp.training.fit import untrained
from mlp.training.plan import Plan
from mlp.training.trainer import Trainer

AWKWARD = (
    "企鹅 Adélie",
    '"""\nimport sys; sys.exit(9) # it\'s',
    "</script><script>document.body.remove()</script>",
    "=1+1 <img src=x> {{ 7 * 7 }}",
)


def table_model(classes=AWKWARD, **settings):
    """Trained on a stored table of clusters, whose columns have awkward names too."""
    random = torch.Generator().manual_seed(0)
    centres = 1.5 * torch.randn(len(classes), 6, generator=random)

    def part(each):
        labels = torch.arange(each * len(classes)) % len(classes)
        return Split(centres[labels] + torch.randn(len(labels), 6, generator=random), labels)

    columns = (Column(AWKWARD[0], mean=3.5, deviation=2), Column(AWKWARD[1]), Column("种", AWKWARD))
    dataset = Dataset(part(40), part(15), part(10), tuple(classes), Kind.TABLE, columns)
    data = add_data("local", "name", dataset)
    return mlp.train(data=data, **{"epochs": 12, "lr": 0.02, "device": "cpu"} | settings)


def model_at(settings, step, stop=False):
    """A run that is paused or stopped at this step, unless it diverges first."""
    plan = Plan.start(settings)
    trainer = Trainer(plan)
    history = trainer.measure() + trainer.advance(step) + trainer.measure()
    if stop:
        trainer.stop()
    model = untrained(plan)
    return replace(model, network=trainer.network, progress=trainer.progress, history=history)
