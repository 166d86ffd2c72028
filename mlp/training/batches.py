"""The examples for each step: shuffled, distorted and scaled, on the run's device."""

from typing import NamedTuple

import torch
from torch import Tensor

from mlp.data.dataset import Split
from mlp.training import randomness
from mlp.training.augmentation import Distortion
from mlp.training.plan import Plan
from mlp.training.scaling import Scaling

# Several batches are prepared at once: what fits a CPU's cache, or what keeps a GPU busy.
NUMBERS_A_BLOCK = {"cpu": 2**18, "cuda": 2**24}


class Batch(NamedTuple):
    inputs: Tensor  # (examples, features)
    targets: Tensor  # (examples, classes)
    dropout: Tensor | None  # (examples, hidden neurons of all layers)


class Batches:
    """`batches[step]` is the same whichever steps were asked for before it."""

    def __init__(self, examples: Split, scaling: Scaling, plan: Plan) -> None:
        settings = self._settings = plan.settings
        self._examples = examples
        self._scaling = scaling
        self._steps_per_epoch = plan.steps_per_epoch
        self._device = examples.inputs.device
        self._dtype = getattr(torch, plan.hardware.precision)
        self._distortion = (
            Distortion(settings.augmentation, settings.elastic, self._device)
            if settings.can_distort and (settings.augmentation or settings.elastic)
            else None
        )
        classes, smoothing = settings.widths[-1], settings.label_smoothing
        one_hot = torch.eye(classes, device=self._device)
        no_class = torch.full_like(one_hot[:1], 1 / classes)  # for the label after the last
        self._targets = torch.cat([one_hot * (1 - smoothing) + smoothing / classes, no_class])

        self._droppable = sum(settings.hidden) if settings.dropout else 0
        numbers_a_batch = settings.batch_size * (settings.widths[0] + self._droppable)
        self._steps_a_block = max(1, NUMBERS_A_BLOCK[self._device.type] // numbers_a_batch)
        self._order_epoch = -1
        self._order = torch.arange(len(examples), device=self._device)
        self._block_position = (-1, -1)
        self._block: list[Batch] = []

    def __getitem__(self, step: int) -> Batch:
        epoch, step_in_epoch = divmod(step, self._steps_per_epoch)
        block, step_in_block = divmod(step_in_epoch, self._steps_a_block)
        if (epoch, block) != self._block_position:
            self._block = self._prepare(epoch, block)
            self._block_position = (epoch, block)
        return self._block[step_in_block]

    def _prepare(self, epoch: int, block: int) -> list[Batch]:
        settings, size = self._settings, self._settings.batch_size
        first = block * self._steps_a_block * size
        chosen = self._shuffled(epoch)[first : first + self._steps_a_block * size]
        seen = epoch * len(self._examples) + first

        def random_numbers(purpose: str, each: int) -> Tensor:
            rows = range(seen, seen + len(chosen))
            return randomness.uniform(settings.seed, purpose, rows, each, self._device)

        raw = self._examples.inputs.index_select(0, chosen).float()
        if self._distortion:
            numbers = random_numbers("distortion", self._distortion.numbers_needed)
            raw = self._distortion(raw, numbers)
        inputs = self._scaling(raw).to(self._dtype).split(size)
        targets = self._targets.index_select(0, self._examples.labels[chosen]).split(size)
        masks: tuple[Tensor | None, ...] = (None,) * len(inputs)
        if self._droppable:
            kept = random_numbers("dropout", self._droppable) >= settings.dropout
            masks = (kept.to(self._dtype) / (1 - settings.dropout)).split(size)
        return [Batch(*parts) for parts in zip(inputs, targets, masks, strict=True)]

    def _shuffled(self, epoch: int) -> Tensor:
        if self._settings.shuffle and epoch != self._order_epoch:
            generator = randomness.generator(self._settings.seed, f"order {epoch}")
            self._order.copy_(torch.randperm(len(self._examples), generator=generator))
            self._order_epoch = epoch
        return self._order
