"""Named settings, and settings written as a preset plus what differs from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from mlp.errors import LabError
from mlp.network.optimisers import OPTIMISERS
from mlp.training.kinds import Choice
from mlp.training.settings import SETTINGS, Setting, Settings


@dataclass(frozen=True)
class Preset:
    label: str
    settings: Settings


PRESETS = {
    "default": Preset("Default (99%)", Settings()),
    "quick": Preset("Quick (98%)", Settings(epochs=2, lr=0.3, styles=0, augmentation=0)),
    "tiny": Preset(
        "Tiny (16-16)", Settings(hidden=(16, 16), lr=0.1, epochs=20, styles=0, augmentation=0)
    ),
    "classic": Preset(
        "Classic (Theano tutorial)",
        Settings(
            hidden=(500,),
            activation="tanh",
            lr=0.01,
            optimiser="sgd",
            schedule="constant",
            batch_size=20,
            shuffle=False,
            epochs=1000,
            patience=10_000,
            init_scale=1,
            zero_output=True,
            l2=0.0001,
            label_smoothing=0,
            styles=0,
            augmentation=0,
            input_divisor=256,
            centre=False,
        ),
    ),
    "record": Preset(
        "Record (slow without a GPU)",
        Settings(
            hidden=(1024, 512),
            lr=0.6,
            batch_size=512,
            epochs=400,
            l2=2e-6,
            styles=0,
            augmentation=1.3,
            elastic=0.8,
            precision="bfloat16",
        ),
    ),
}

PRESET = Setting(
    "Preset",
    Choice({name: preset.label for name, preset in PRESETS.items()}),
    "A ready set of settings to start from.",
)


def adjust(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Apply `changes`. A new optimiser brings a rate that suits it, unless one is given too."""
    for name in changes.keys() - SETTINGS.keys():
        guesses = get_close_matches(name, SETTINGS, n=1) or SETTINGS
        raise LabError(f"There is no setting {name[:40]!r}. Try {', '.join(guesses)}.")
    adjusted = replace(settings, **changes)
    if adjusted.optimiser != settings.optimiser and "lr" not in changes:
        return replace(adjusted, lr=OPTIMISERS[adjusted.optimiser].suitable_rate)
    return adjusted


def rate_notice(before: Settings, after: Settings, changes: Mapping[str, Any]) -> str | None:
    """What to tell the user if `adjust` chose the rate for them."""
    if after.lr == before.lr or "lr" in changes:
        return None
    return describe_rate(after.optimiser)


def describe_rate(name: str) -> str:
    optimiser = OPTIMISERS[name]
    return f"Learning rate set to {optimiser.suitable_rate:g}, which suits {optimiser.label}."


def nearest_preset(settings: Settings) -> str:
    return min(PRESETS, key=lambda name: len(differences(PRESETS[name].settings, settings)))


def preset_settings(name: str) -> Settings:
    return PRESETS[PRESET.read("preset", name)].settings


def differences(base: Settings, settings: Settings) -> dict[str, str]:
    """The changes, as text, from which `adjust` turns `base` into `settings`."""
    return {
        name: settings.text(name)
        for name in SETTINGS
        if getattr(settings, name) != getattr(base, name)
        or (name == "lr" and settings.optimiser != base.optimiser)
    }
