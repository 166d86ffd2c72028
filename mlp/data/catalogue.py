"""The data sets that settings can name, apart from points in a plane."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from mlp.data import library
from mlp.data.dataset import Dataset, Kind, Profile
from mlp.data.fashion import fashion_mnist
from mlp.data.mnist import DIGITS, PIXELS, TRAINING_EXAMPLES, mnist, shuffled_mnist


class BuiltIn(NamedTuple):
    label: str
    load: Callable[[], Dataset]
    credit: str
    profile: Profile | None = None  # if it should be known without loading the data


@cache
def penguins() -> Dataset:
    from mlp.data.tables.example import penguins  # pyarrow is slow to import

    return penguins()


_LIKE_MNIST = TRAINING_EXAMPLES, PIXELS, len(DIGITS)
_MNIST_CREDIT = "By Yann LeCun, Corinna Cortes and Christopher Burges."
BUILT_IN = {
    "mnist": BuiltIn("MNIST digits", mnist, _MNIST_CREDIT, Profile(Kind.DRAWINGS, *_LIKE_MNIST)),
    "mnist-shuffled": BuiltIn(
        "MNIST, pixels shuffled",
        shuffled_mnist,
        _MNIST_CREDIT,
        Profile(Kind.PICTURES, *_LIKE_MNIST),
    ),
    "fashion-mnist": BuiltIn(
        "Fashion-MNIST",
        fashion_mnist,
        "By Zalando Research, © 2017 Zalando SE, under the MIT licence.",
        Profile(Kind.PICTURES, *_LIKE_MNIST),
    ),
    "penguins": BuiltIn("Palmer penguins", penguins, "By Gorman, Horst and Hill, under CC0."),
}


DELIVERED: dict[str, Dataset] = {}  # to a cluster's worker, which has no data folder of its own


def load(name: str) -> Dataset:
    if name in DELIVERED:
        return DELIVERED[name]
    return BUILT_IN[name].load() if name in BUILT_IN else library.load_data(name)


def profile_of(name: str) -> Profile:
    if name not in BUILT_IN:
        return library.profile_in(name)
    return BUILT_IN[name].profile or load(name).profile
