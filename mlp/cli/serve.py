"""Start the app (the default)."""

import argparse
import os
from pathlib import Path

from mlp.cli.flags import tell
from mlp.errors import LabError
from mlp.lessons.library import FOLDER_VARIABLE, load_lessons
from mlp.runs.allowance import QUOTA, QUOTA_VARIABLE, quota_bytes


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", metavar="N", help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="don't open a browser")
    parser.add_argument("--lessons", type=Path, metavar="DIR", help="add a folder of lesson files")
    parser.add_argument("--quota", metavar="GB", help="for saved runs; default: 10")


def run(options: argparse.Namespace) -> int:
    from mlp.ui.launch import launch  # Streamlit is slow to import, and only this needs it

    if options.quota is not None:
        os.environ[QUOTA_VARIABLE] = str(QUOTA.read("quota", options.quota))
    quota_bytes()  # which checks the variable, if it was set by hand
    if options.lessons:
        if not options.lessons.is_dir():
            raise LabError(f"There is no folder {options.lessons} to take lessons from.")
        os.environ[FOLDER_VARIABLE] = str(options.lessons.resolve())
        for fault in load_lessons()[1]:
            tell(f"A lesson was left out. {fault}")
    launch(options.port, open_browser=not options.no_browser)
    return 0
