"""Named settings, and settings written as a preset plus what differs from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from mlp.errors import LabError
from mlp.network.optimisers import OPTIMISERS
from mlp.training.kinds import Choice, Setting
from mlp.training.progress import suitable_rate
from mlp.training.settings import POINT_DATA, SETTINGS, Settings
from mlp.training.starting import starting_settings

MNISTS = ("mnist", "mnist-shuffled")
FEWEST_FOR_PRESETS = 10_000  # training pictures


@dataclass(frozen=True)
class Preset:
    label: str
    settings: Settings


PRESETS = {
    "default": Preset("Default (99%)", Settings()),
    "quick": Preset("Quick (98%)", Settings(epochs=2, lr=0.3, styles=0, augmentation=0)),
    "sprint": Preset(
        "Sprint (99% on two cores)",
        Settings(hidden=(320, 128), epochs=10, batch_size=256, lr=0.7, styles=0, threads=2),
    ),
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
    "playground": Preset(
        "Playground",
        Settings(
            data="spiral",
            hidden=(12, 12),
            activation="tanh",
            optimiser="adam",
            lr=0.03,
            batch_size=48,
            epochs=200,
            init_scale=1,
            label_smoothing=0,
            input_divisor=1,
            centre=False,
        ),
    ),
}

PRESET = Setting(
    "Preset",
    Choice({name: preset.label for name, preset in PRESETS.items()}),
    "A ready set of settings to start from.",
)


def setting_named(name: str) -> Setting:
    if name not in SETTINGS:
        guesses = get_close_matches(name, SETTINGS, n=1) or SETTINGS
        raise LabError(f"There is no setting {name[:40]!r}. Try {', '.join(guesses)}.")
    return SETTINGS[name]


def adjust(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Apply `changes`. A new optimiser or a small batch brings its own rate, unless one is given.

    Other data starts again from the settings that suit it.
    """
    for name in changes:
        setting_named(name)
    settings = moved_to(settings, SETTINGS["data"].read("data", changes.get("data", settings.data)))
    adjusted = replace(settings, **changes)
    suitable = suitable_rate(adjusted)
    is_too_fast = adjusted.batch_size < settings.batch_size and adjusted.lr > 2 * suitable
    if (adjusted.optimiser != settings.optimiser or is_too_fast) and "lr" not in changes:
        return replace(adjusted, lr=suitable)
    return adjusted


def moved_to(settings: Settings, data: str) -> Settings:
    """For other data. Points share their settings, and pictures as many as MNIST's its presets."""
    if data == settings.data or (data in POINT_DATA and settings.has_points):
        return replace(settings, data=data)
    if data in POINT_DATA:
        return replace(PRESETS["playground"].settings, data=data)
    if data in MNISTS:
        return replace(settings if settings.data in MNISTS else Settings(), data=data)
    suited = starting_settings(data)
    if settings.data in MNISTS and settings != Settings() and takes_presets(suited):
        return replace(settings, data=data, train_size=suited.train_size, styles=0)
    return suited


def takes_presets(settings: Settings) -> bool:
    return settings.has_pictures and settings.profile.training_examples >= FEWEST_FOR_PRESETS


def rate_notice(before: Settings, after: Settings, changes: Mapping[str, Any]) -> str | None:
    """What to tell the user if `adjust` chose the rate for them."""
    if (
        after.lr == moved_to(before, after.data).lr
        or "lr" in changes
        or not {"optimiser", "batch_size"} & set(changes)
    ):
        return None
    batches = f" with batches of {after.batch_size}" if "batch_size" in changes else ""
    optimiser = OPTIMISERS[after.optimiser].label
    return f"Learning rate set to {after.lr:g}, which suits {optimiser}{batches}."


def nearest_preset(settings: Settings) -> str:
    alike = [name for name in PRESETS if PRESETS[name].settings.has_points == settings.has_points]
    return min(alike, key=lambda name: len(differences(PRESETS[name].settings, settings)))


def link_to(settings: Settings, preset: str | None = None) -> dict[str, str]:
    """The query of an address that loads these settings."""
    preset = preset or nearest_preset(settings)
    return {"preset": preset} | differences(PRESETS[preset].settings, settings)


def settings_of_link(link: Mapping[str, str]) -> Settings:
    changes = dict(link)
    return adjust(preset_settings(changes.pop("preset", "default")), changes)


def preset_settings(name: str) -> Settings:
    return PRESETS[PRESET.read("preset", name)].settings


def differences(base: Settings, settings: Settings) -> dict[str, str]:
    """The changes, as text, from which `adjust` turns `base` into `settings`."""
    if base.data != settings.data:
        return {"data": settings.data} | differences(moved_to(base, settings.data), settings)
    would_adjust_rate = (
        settings.optimiser != base.optimiser or settings.batch_size < base.batch_size
    )
    return {
        name: settings.text(name)
        for name in SETTINGS
        if getattr(settings, name) != getattr(base, name) or (name == "lr" and would_adjust_rate)
    }
