"""The `mlp-lab` command. Each subcommand has a module, with `configure` and `run`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from mlp.cli import export, predict, serve, sweep, train
from mlp.errors import LabError

COMMANDS = {"serve": serve, "train": train, "sweep": sweep, "predict": predict, "export": export}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or (
        arguments[0].startswith("--") and arguments[0] not in ("--help", "--version")
    ):
        arguments.insert(0, "serve")
    options = _parser().parse_args(arguments)
    try:
        return int(options.command(options))
    except LabError as error:
        print(f"mlp-lab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `mlp-lab predict ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mlp-lab", description="Train a multilayer perceptron, and watch it learn."
    )
    parser.add_argument("--version", action="version", version=version("mlp-lab"))
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(command=module.run)
        module.configure(command)
    return parser
