"""What a page may know about its visitor."""

from functools import cache

from starlette.requests import HTTPConnection

from mlp.runs.allowance import Allowance
from mlp.runs.lab import Lab
from mlp.storage import LOCAL_OWNER


@cache
def lab() -> Lab:
    """One for the server. Runs live here, since a browser's session ends at every reload."""
    return Lab()


def owner() -> str:
    return LOCAL_OWNER


def owner_of(connection: HTTPConnection) -> str:
    return LOCAL_OWNER


def owns_computer() -> bool:
    """Only they may name its folders, or make it download."""
    return owner() == LOCAL_OWNER


def allowance() -> Allowance:
    return lab().allowance(owner())


def upload_megabytes(most_bytes: int) -> int:
    return min(most_bytes, allowance().upload_bytes) // 10**6
