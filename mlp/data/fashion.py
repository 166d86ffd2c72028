"""Fashion-MNIST, which is fetched only on request. Zalando SE, under the MIT licence."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from torch import Tensor

from mlp.data.dataset import Dataset, Kind
from mlp.data.idx_files import File, read_idx
from mlp.data.mnist import FILES, split_like_mnist
from mlp.errors import LabError
from mlp.storage import data_folder, make_folder

ADDRESS = "https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/master/data/fashion/"
CLASSES = (
    *("T-shirt/top", "Trouser", "Pullover", "Dress", "Coat"),
    *("Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"),
)
# The size and SHA-256 of each of the `FILES`, gzipped as it is published.
DOWNLOADS = (
    (26_421_880, "3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84"),
    (29_515, "a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845"),
    (4_422_102, "346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073"),
    (5_148, "67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5"),
)
# The SHA-256 of the numbers in each, which is the same however a copy has been packed.
CONTENTS = (
    "2e487a6c89124f78f2d7521542223cafe96f7123c3ca13d447772ac6ecbb3012",
    "657fbd221bfc9f4198cc14b5619cc33ec57c58dd0e47af4d99d6650759e869a7",
    "c867c93ff95360594e8ec3287995350b824dd110b11595c0e13d5423f621867a",
    "3d0e6c6ea990b53b6f8f500a41cac93881d981b315f84578b7d915342ade01e9",
)
PATIENCE_SECONDS = 20


def fashion_mnist() -> Dataset:
    if not is_fetched():
        raise LabError(
            "Fashion-MNIST is not here yet: fetch it on the Data page, "
            "or with `mlp-lab train --data fashion-mnist`."
        )
    return _load(_folder())


def is_fetched() -> bool:
    return all(_path_of(name).is_file() for name in FILES)


def is_fashion_mnist(contents: Sequence[Tensor]) -> bool:
    return len(contents) == len(FILES) and all(map(_matches, contents, CONTENTS))


def fetch(report: Callable[[float], None]) -> None:
    """Downloads whichever files are missing or wrong, and reports the share that is done."""
    import pooch  # type: ignore[import-untyped]  # it is slow to import, and seldom needed

    pooch.get_logger().setLevel("WARNING")
    bar, done = _Bar(report, sum(size for size, _ in DOWNLOADS)), 0
    download = pooch.HTTPDownloader(progressbar=bar, chunk_size=2**17, timeout=PATIENCE_SECONDS)
    for name, (size, checksum), content in zip(FILES, DOWNLOADS, CONTENTS, strict=True):
        bar.start(done, size)
        try:
            make_folder(_folder())
            if not _is_whole(name, content):
                packed = f"{name}.gz"
                pooch.retrieve(ADDRESS + packed, checksum, packed, _folder(), downloader=download)
        except OSError as error:  # only those of the disk have a `strerror`
            reason = error.strerror or "the server could not be reached, or did not send it all"
            raise _by_hand(f"Cannot fetch Fashion-MNIST: {reason}") from None
        except ValueError:
            raise _by_hand(f"The download of {name}.gz does not match its checksum") from None
        done += size
    report(1)


@dataclass
class _Bar:
    """What pooch asks of a progress bar. It fills one for each file, and this spans them all."""

    report: Callable[[float], None]
    whole: int
    done: int = 0
    end_of_file: int = 0

    def start(self, done: int, size: int) -> None:
        self.done, self.end_of_file = done, done + size
        self.update(0)

    def update(self, size: int) -> None:
        self.done = min(self.done + size, self.end_of_file)
        self.report(self.done / self.whole)

    def reset(self) -> None: ...

    def close(self) -> None: ...


def _folder() -> Path:
    return data_folder() / "fashion-mnist"


def _path_of(name: str) -> Path:
    """A file put there by hand may have been unpacked."""
    packed = _folder() / f"{name}.gz"
    return packed if packed.exists() else _folder() / name


def _matches(content: Tensor, checksum: str) -> bool:
    return hashlib.sha256(content.numpy().data).hexdigest() == checksum


def _read(name: str, checksum: str) -> Tensor:
    content = read_idx(File.at(_path_of(name)))
    if not _matches(content, checksum):
        raise LabError(f"{_path_of(name).name} does not match Fashion-MNIST's checksum.")
    return content


def _is_whole(name: str, checksum: str) -> bool:
    try:
        _read(name, checksum)
    except (LabError, FileNotFoundError):
        return False
    return True


@lru_cache(maxsize=1)
def _load(folder: Path) -> Dataset:
    try:
        return split_like_mnist(list(map(_read, FILES, CONTENTS)), CLASSES, Kind.PICTURES)
    except LabError as error:
        raise _by_hand(str(error).rstrip(".")) from None


def _by_hand(trouble: str) -> LabError:
    names = ", ".join(f"{name}.gz" for name in FILES)
    return LabError(f"{trouble}. Download {names} from {ADDRESS} and put them in {_folder()}.")
