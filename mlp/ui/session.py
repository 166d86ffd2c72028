"""What a page may know about its visitor."""

from functools import cache

from mlp.runs.lab import Lab
from mlp.ui.access import LOCAL_OWNER


@cache
def lab() -> Lab:
    """One for the server. Runs live here, since a browser's session ends at every reload."""
    return Lab()


def owner() -> str:
    return LOCAL_OWNER
