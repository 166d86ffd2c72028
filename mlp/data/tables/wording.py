"""Pieces of the sentences that tell users how their table was read."""

from collections.abc import Sequence

from mlp.names import shortened


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    return f"'{shortened(text)}'"


def listed(names: Sequence[str], most: int = 20) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
