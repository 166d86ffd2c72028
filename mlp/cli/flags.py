"""What the commands share: settings as flags, and checks on the files that they will write."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Never

from tqdm import tqdm

from mlp.data import fashion
from mlp.errors import LabError
from mlp.runs.importing import find_data
from mlp.runs.worker import Worker
from mlp.training.kinds import Switch
from mlp.training.presets import PRESET, adjust, preset_settings, rate_notice, takes_presets
from mlp.training.settings import BUILT_IN_DATA, POINT_DATA, SETTINGS, Settings


def tell(message: str) -> None:
    """Standard output is kept for results."""
    print(message, file=sys.stderr)


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", default="default", metavar="NAME", help=PRESET.kind.allowed)
    parser.add_argument(
        "--data",
        metavar="NAME|PATH",
        help="a table, a ZIP or folder with a folder of pictures for each class, a folder of IDX "
        f"files, or one of {', '.join(BUILT_IN_DATA | POINT_DATA)}",
    )
    parser.add_argument("--label", metavar="COLUMN", help="the table's column to predict")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    group = parser.add_argument_group("settings", "Each replaces the preset's value.")
    for name, setting in SETTINGS.items():
        is_switch = isinstance(setting.kind, Switch)
        if name != "data":
            group.add_argument(
                "--" + name.replace("_", "-"),
                nargs="?" if is_switch else None,
                const="on" if is_switch else None,
                metavar="on|off" if is_switch else "X",
                help=f"{setting.help} [{setting.kind.allowed}; default: {Settings().text(name)}]",
            )


def add_cluster(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cluster", metavar="ADDRESS", help="train on this Dask scheduler's workers"
    )
    parser.add_argument("--cluster-key", metavar="FILE", help="its TLS certificate and key")


def chosen_cluster(options: argparse.Namespace) -> Sequence[Worker]:
    if options.cluster is None:
        return ()
    try:
        from mlp.runs.cluster import Cluster
    except ImportError:
        raise LabError(
            'A cluster needs Dask. In the project, run pip install ".[cluster]"'
        ) from None
    return Cluster(options.cluster, options.cluster_key).workers


def chosen_settings(options: argparse.Namespace) -> Settings:
    changes = {n: value for n in SETTINGS if (value := getattr(options, n)) is not None}
    base = preset_settings(options.preset)
    if options.data is not None or options.label is not None:
        changes["data"] = find_data(options.data or base.data, options.label, tell)
    settings = adjust(base, changes)
    if settings.data == "fashion-mnist" and not fashion.is_fetched():
        with share_bar("Fetching Fashion-MNIST") as bar:
            fashion.fetch(lambda share: show_share(bar, share))
    if base != Settings() and settings.data != base.data and not takes_presets(settings):
        tell(
            f"The preset {options.preset} is not made for this data, so its own settings are used."
        )
    if notice := rate_notice(base, settings, changes):
        tell(notice)
    return settings


def share_bar(title: str) -> "tqdm[Never]":
    return tqdm(desc=title, total=1, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")


def show_share(bar: "tqdm[Never]", share: float) -> None:
    bar.update(share - bar.n)


def check_writable(path: Path | None) -> None:
    """Before the work, so that no result is lost to a mistyped path."""
    if path is None:
        return
    if path.is_dir():
        raise LabError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise LabError(f"Cannot write {path}: there is no folder {path.parent}.")
    if not os.access(path.parent, os.W_OK):
        raise LabError(f"Cannot write {path}: its folder is read-only.")
