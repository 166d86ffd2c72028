"""Settings to start from that suit a data set's kind and size."""

import math
from dataclasses import replace

from mlp.data.catalogue import profile_of
from mlp.data.dataset import Kind
from mlp.training.settings import Settings

FEWEST_TRAINING_EXAMPLES = 10  # that the setting allows; it means "at most"


def starting_settings(data: str) -> Settings:
    kind, examples, features, _ = profile_of(data)
    common = Settings(data=data, train_size=max(examples, FEWEST_TRAINING_EXAMPLES), styles=0)
    if kind is Kind.TABLE:
        batch = 32 if examples < 5000 else 128
        return replace(
            common,
            hidden=(32, 16) if examples < 1000 and features < 32 else (128, 64),
            optimiser="adam",
            lr=0.003,
            batch_size=batch,
            epochs=_epochs_for(examples, batch, steps=1200, fewest=10),
            init_scale=1,
            l2=0.01 if examples < 1000 else 0.001 if examples < 5000 else 0.00001,
            label_smoothing=0,
            augmentation=0,
            input_divisor=1,
            centre=False,
        )
    batch = 32 if examples < 2000 else 128
    augmentation, elastic = _distortions_for(kind, examples)
    return replace(
        common,
        lr=0.05 if examples < 2000 else 0.2,
        batch_size=batch,
        epochs=_epochs_for(examples, batch, steps=2000, fewest=18),
        augmentation=augmentation,
        elastic=elastic,
    )


def _distortions_for(kind: Kind, examples: int) -> tuple[float, float]:
    """Augmentation and elastic. The fewer the pictures, the more variety has to be made up."""
    if kind is Kind.PICTURES:
        return 0.5 if examples < 10_000 else 0, 0
    if examples < 200:
        return 2, 1.5
    return (1.5, 1) if examples < 5000 else (1, 0)


def _epochs_for(examples: int, batch: int, steps: int, fewest: int) -> int:
    """A network learns by steps, and a small data set has few of them in an epoch."""
    return max(fewest, int(float(f"{steps / math.ceil(examples / batch):.2g}")))
