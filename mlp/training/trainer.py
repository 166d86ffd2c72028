"""Takes a run from any checkpoint to a later one. Where it pauses never changes the weights."""

import math
import time
from dataclasses import replace
from functools import lru_cache

import torch

from mlp.data.dataset import Dataset, Kind, Split
from mlp.data.styles import styled_digits
from mlp.network.activations import ACTIVATIONS
from mlp.network.initialisation import initialise
from mlp.network.layers import Network, count_parameters
from mlp.network.optimisers import OPTIMISERS
from mlp.training import randomness
from mlp.training.batches import Batches
from mlp.training.calibration import fit_temperature
from mlp.training.divergence import DivergenceCheck
from mlp.training.evaluation import Score, score
from mlp.training.head_start import HeadStart
from mlp.training.history import EpochEnd, History, Point
from mlp.training.plan import Plan
from mlp.training.progress import Checkpoint, Ending, Progress
from mlp.training.replay import replayed
from mlp.training.scaling import Scaling
from mlp.training.step import make_step

CURVE_SAMPLE = 1000
REAL_IMPROVEMENT = 0.995  # of the best validation error so far


class Trainer:
    """Use it inside `plan.hardware.in_use()`. Between calls, `plan` may gain changes."""

    def __init__(self, plan: Plan, head_start: HeadStart | None = None) -> None:
        settings = plan.settings
        self.plan = plan
        device = torch.device(plan.hardware.device)
        self._data = _on_device(settings.dataset(), device)
        self.examples, self._curve_samples = _examples(self._data, settings.real_examples)
        taught = self.examples
        if settings.styled_examples:
            taught = _with_styles(self._data, settings.real_examples, settings.styled_examples)
        if head_start:
            if own := head_start.examples:
                taught += own[torch.arange(plan.own_examples) % len(own)]
            self.scaling = Scaling(settings.input_divisor, head_start.centre.to(device))
        else:
            self.scaling = _scaling(self.examples, settings.input_divisor, settings.centre)
        self._batches = Batches(taught, self.scaling, plan)

        self._optimiser = OPTIMISERS[settings.optimiser]
        rows = 1 + self._optimiser.memory_vectors + bool(settings.patience)
        vectors = torch.zeros(rows, count_parameters(settings.widths))
        first = Network(settings.widths, ACTIVATIONS[settings.activation], vectors[0])
        generator = randomness.generator(settings.seed, "weights")
        initialise(first, settings.init, settings.init_scale, settings.zero_output, generator)
        if head_start:
            given = head_start.vectors[: 1 + self._optimiser.memory_vectors]
            vectors[: len(given)] = given
        self.vectors = vectors.to(device)
        self.network = first.holding(self.vectors[0])

        memory = self.vectors[1 : 1 + self._optimiser.memory_vectors].unbind()
        step = make_step(self.network, memory, plan)
        self._step = replayed(step) if device.type == "cuda" else step
        self._rate = torch.zeros((), device=device)
        self._divergence = DivergenceCheck(self.network, self.scaling, self.examples)
        self.progress = Progress(
            step=plan.first_step,
            seconds=head_start.seconds if head_start else 0.0,
            patience=settings.patience and plan.first_step + settings.patience,
        )

    @property
    def size(self) -> int:
        """Roughly the bytes that it holds, with its gradient and the batches that it has ready."""
        return self.vectors.nbytes + self.network.parameters.nbytes + 2 * 10**6

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.progress, self.vectors.to("cpu", copy=True))

    def restore(self, checkpoint: Checkpoint) -> None:
        self.vectors.copy_(checkpoint.vectors)
        self.progress = checkpoint.progress

    def advance(self, until: int, seconds: float = math.inf) -> History:
        """Train to step `until`, or for about `seconds`. Returns the epochs that ended."""
        started, spent = time.perf_counter(), self.progress.seconds
        history, step = History(), self.progress.step
        self._make_edits(step)
        while step < until and not self.progress.ending:
            correction = self._optimiser.rate_correction(step - self.plan.optimiser_start)
            self._rate.fill_(self.plan.rate(step) * correction)
            self._step(self._batches[step], self._rate)
            step += 1
            epoch_ended = step % self.plan.steps_per_epoch == 0
            steps_at_this_rate = step - self.plan.last_change(step - 1).step
            if epoch_ended or self._divergence.is_due(steps_at_this_rate):
                self._reach(step, spent + time.perf_counter() - started)
                if self._divergence.has_diverged():
                    self.progress = replace(self.progress, ending=Ending.DIVERGED)
                elif epoch_ended:
                    history += self._end_epoch()
            self._make_edits(step)
            if time.perf_counter() - started >= seconds:
                break
        if self._rate.is_cuda:
            torch.cuda.synchronize()  # or the clock would miss the steps still queued
        self._reach(step, spent + time.perf_counter() - started)
        return history

    def measure(self) -> History:
        """A point on the curves, for the weights as they are now."""
        train, validation = map(self._score, self._curve_samples)
        return History(
            points=(Point(self.progress.step, train, validation, self.progress.seconds),)
        )

    def stop(self) -> None:
        if self._divergence.has_diverged():
            self.progress = replace(self.progress, ending=Ending.DIVERGED)
        else:
            self._finish(Ending.STOPPED, self._score(self._data.validation))

    def _reach(self, step: int, seconds: float) -> None:
        self.progress = replace(self.progress, step=step, seconds=seconds)

    def _make_edits(self, step: int) -> None:
        for edit in self.plan.edits:
            if edit.step == step:
                self.network.parameters[edit.place] = edit.value

    def _score(self, examples: Split) -> Score:
        return score(self.network, self.scaling, examples)

    def _end_epoch(self) -> History:
        settings, step = self.plan.settings, self.progress.step
        validation = self._score(self._data.validation)
        history = self.measure() + History(epochs=(EpochEnd(step, validation),))
        if settings.patience:
            self._keep_if_best(1 - validation.accuracy)
        if settings.target_accuracy and validation.accuracy >= settings.target_accuracy:
            self._finish(Ending.TARGET, validation)
        elif step >= self.plan.total_steps:
            self._finish(Ending.EPOCHS, validation)
        elif settings.patience and step >= self.progress.patience:
            self._finish(Ending.PATIENCE, validation)
        return history

    def _keep_if_best(self, error: float) -> None:
        progress = self.progress
        if error >= progress.best_error:
            return
        if error < REAL_IMPROVEMENT * progress.best_error:
            progress = replace(progress, patience=max(progress.patience, 2 * progress.step))
        self.progress = replace(progress, best_error=error, best_step=progress.step)
        self.vectors[-1] = self.network.parameters

    def _finish(self, ending: Ending, validation: Score) -> None:
        if 0 < self.progress.best_step < self.progress.step:
            self.network.parameters.copy_(self.vectors[-1])
            validation = self._score(self._data.validation)
        test = self._score(self._data.test) if len(self._data.test) else None
        self.progress = replace(self.progress, ending=ending, validation=validation, test=test)
        if self._data.kind is Kind.DRAWINGS:
            temperature = fit_temperature(self.network, self.scaling, self._data.validation)
            self.progress = replace(self.progress, temperature=temperature)


# Many runs on the same data share these.


@lru_cache(maxsize=4)
def _examples(dataset: Dataset, count: int) -> tuple[Split, list[Split]]:
    """Those to train on, and the two samples that the curves follow."""
    examples = dataset.train[:count]
    return examples, [split.sample(CURVE_SAMPLE) for split in (examples, dataset.validation)]


@lru_cache(maxsize=4)
def _scaling(examples: Split, divisor: float, centred: bool) -> Scaling:
    return Scaling.fit(examples.inputs, divisor, centred)


@lru_cache(maxsize=1)
def _with_styles(dataset: Dataset, real: int, styled: int) -> Split:
    return dataset.train[:real] + styled_digits()[:styled]


@lru_cache(maxsize=2)
def _on_device(dataset: Dataset, device: torch.device) -> Dataset:
    return replace(
        dataset,
        train=dataset.train.to(device),
        validation=dataset.validation.to(device),
        test=dataset.test.to(device),
    )
