"""The server's one lab and class, and what a page may know about its visitor."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import streamlit as st
from starlette.requests import HTTPConnection

from mlp.classroom.door import Door
from mlp.classroom.room import Room
from mlp.errors import LabError
from mlp.runs.allowance import Allowance
from mlp.runs.lab import Lab
from mlp.runs.worker import Worker
from mlp.storage import CLASS_OWNER, LOCAL_OWNER

COOKIE = "mlp_lab_pass"


@dataclass
class Serving:
    """Set by the command before the server starts. No variable or file can open a class."""

    is_class: bool = False
    address: str = ""  # that students are given, such as http://192.168.1.5:8501
    cluster: Sequence[Worker] = ()


serving = Serving()


@cache
def lab() -> Lab:
    """Runs live here, since a browser's session ends at every reload."""
    return Lab(cluster=serving.cluster)


@cache
def room() -> Room | None:
    return Room(lab()) if serving.is_class else None


def classroom() -> Room:
    """For the pages and routes that only a class has."""
    if (found := room()) is None:
        raise LabError("There is no class. Start one with mlp-lab serve --classroom.")
    return found


@cache
def door() -> Door:
    return Door(classroom())


def admitted(connection: HTTPConnection) -> str | None:
    return _holder(connection.cookies.get(COOKIE, ""))


def owner_of(connection: HTTPConnection) -> str:
    """For routes. A pass that has just been revoked owns nothing."""
    return admitted(connection) or "nobody"


def token() -> str:
    return st.context.cookies.get(COOKIE, "")


def owner() -> str:
    if (found := _holder(token())) is None:
        st.stop()
    return found


def owns_computer() -> bool:
    """Only they may name its folders, make it download, or teach."""
    return owner() == LOCAL_OWNER


def experimenter(owner: str) -> str:
    """Whose a lesson's runs are. A class runs each experiment once, for everyone."""
    return CLASS_OWNER if room() else owner


def allowance() -> Allowance:
    return lab().allowance(owner())


def upload_megabytes(most_bytes: int) -> int:
    return min(most_bytes, allowance().upload_bytes) // 10**6


def _holder(token: str) -> str | None:
    return found.owner_of(token) if (found := room()) else LOCAL_OWNER
