"""Start the app (the default)."""

import argparse
import os
from pathlib import Path

from mlp.cli.flags import add_cluster, chosen_cluster, tell
from mlp.errors import LabError
from mlp.lessons.library import FOLDER_VARIABLE, load_lessons
from mlp.runs.allowance import QUOTA, QUOTA_VARIABLE, quota_bytes


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", metavar="N", help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="don't open a browser")
    parser.add_argument("--lessons", type=Path, metavar="DIR", help="add a folder of lesson files")
    parser.add_argument("--quota", metavar="GB", help="for saved runs; default: 10")
    add_cluster(parser)
    group = parser.add_argument_group("a class")
    group.add_argument(
        "--classroom", action="store_true", help="let students join over the network"
    )
    group.add_argument(
        "--address", metavar="A", help="to listen on; default: all of this computer's"
    )
    group.add_argument("--public-url", metavar="URL", help="that students use, behind a proxy")


def run(options: argparse.Namespace) -> int:
    from mlp.ui.launch import launch  # Streamlit is slow to import, and only this needs it

    if (options.address or options.public_url) and not options.classroom:
        raise LabError(
            "--address and --public-url go with --classroom. Without it, the app is private."
        )
    if options.quota is not None:
        os.environ[QUOTA_VARIABLE] = str(QUOTA.read("quota", options.quota))
    quota_bytes()  # which checks the variable, if it was set by hand
    if options.lessons:
        if not options.lessons.is_dir():
            raise LabError(f"There is no folder {options.lessons} to take lessons from.")
        os.environ[FOLDER_VARIABLE] = str(options.lessons.resolve())
        for fault in load_lessons()[1]:
            tell(f"A lesson was left out. {fault}")
    launch(
        options.port,
        not options.no_browser,
        chosen_cluster(options),
        options.classroom,
        options.address,
        options.public_url,
    )
    return 0
