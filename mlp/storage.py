"""Where things are stored, and the safetensors files that all large things are stored in."""

import json
import os
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs
import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from mlp.errors import LabError

# Whoever is at this computer owns all that is stored on it, whichever browser they use.
LOCAL_OWNER = "local"
CLASS_OWNER = "class"  # of what a whole class shares

# What goes wrong when stored JSON is not of the shape that was written.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)


def data_folder() -> Path:
    return Path(os.environ.get("MLP_LAB_HOME") or platformdirs.user_data_dir("mlp-lab", False))


def make_folder(path: Path) -> None:
    """Inside the data folder, which only its user may read."""
    try:
        data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LabError(f"Cannot write in {path}: {error.strerror}.") from None


def write_whole(path: Path, content: bytes) -> None:
    """The file is either whole, or as it was before, whenever the power fails."""
    partial = path.parent / f".{uuid.uuid4().hex}.partial"
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise LabError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()


class TensorFile:
    """An open file. Nothing large is read until it is asked for."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._metadata: dict[str, str] = file.metadata()
        self._checksums = json.loads(self._metadata.get("checksums", "{}"))

    def part(self, name: str) -> Any:
        self._verify(name, self._metadata[name].encode())
        return json.loads(self._metadata[name])

    def shape(self, name: str) -> tuple[int, ...] | None:
        names = self._file.keys()
        return tuple(self._file.get_slice(name).get_shape()) if name in names else None

    def tensor(self, name: str) -> Tensor:
        tensor: Tensor = self._file.get_tensor(name).clone()  # or it would stay tied to the file
        self._verify(name, tensor.numpy().data)
        return tensor

    def _verify(self, name: str, content: bytes | memoryview) -> None:
        if name in self._checksums and self._checksums[name] != zlib.crc32(content):
            raise LabError(f"it is damaged: {name} does not match its checksum.")


@dataclass(frozen=True)
class Format:
    """Tensors, with named parts of JSON in the metadata."""

    name: str
    version: int

    def encode(self, tensors: Mapping[str, Tensor], parts: Mapping[str, Any]) -> bytes:
        tensors = {name: tensor.contiguous().clone() for name, tensor in tensors.items()}
        metadata = {name: json.dumps(value) for name, value in parts.items()}
        checksums = {name: zlib.crc32(text.encode()) for name, text in metadata.items()}
        checksums |= {name: zlib.crc32(tensor.numpy().data) for name, tensor in tensors.items()}
        metadata |= {"format": f"mlp-lab-{self.name}", "version": str(self.version)}
        return safetensors.torch.save(tensors, metadata | {"checksums": json.dumps(checksums)})

    @contextmanager
    def open(self, path: Path, shown_as: str | None = None) -> Iterator[TensorFile]:
        """Whatever is wrong with the file becomes a message that names it."""
        start = f"Cannot read {shown_as or path}"
        if not path.is_file():
            raise LabError(f"{start}: there is no such file.")
        try:
            with safe_open(path, framework="pt") as file:
                self._check(file.metadata() or {})
                yield TensorFile(file)
        except OSError as error:
            raise LabError(f"{start}: {error}.") from None
        except SafetensorError:
            raise LabError(f"{start}: it is not a whole safetensors file.") from None
        except LabError as error:
            raise LabError(f"{start}: {error}") from None
        except MISSHAPEN:
            raise LabError(f"{start}: its metadata is damaged.") from None

    def _check(self, metadata: Mapping[str, str]) -> None:
        if metadata.get("format") != f"mlp-lab-{self.name}":
            raise LabError(f"it is not an MLP Lab {self.name.replace('-', ' ')}.")
        if (version := int(metadata["version"])) > self.version:
            raise LabError(f"its format, version {version}, needs a newer MLP Lab.")
