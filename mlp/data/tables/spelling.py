"""Which cells are gaps, and which spellings mean the same."""

import re
import unicodedata
from functools import lru_cache

ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")  # a spreadsheet's
ALWAYS_GAPS = frozenset({"", "?", ".", *ERRORS})
# These may instead be the name of a class. "None" always is: it is an answer, not the lack of one.
GAPS = ALWAYS_GAPS | {"na", "n/a", "n.a", "<na>", "nan", "null", "\\n", "-", "--", "–", "—"}

LABEL_WORDS = ("label", "labels", "target", "class", "species", "quality", "标签", "类别")

INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\u200b\ufeff]")
PLAIN_NUMBER = re.compile(r"[+-]?(?:\d{1,15}(?:[.,]\d*)?|\.\d+)(?:e[+-]?\d{1,2})?", re.ASCII)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def tidied(text: str) -> str:
    """As it is shown: on one line, with each accent and its letter as one character."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


@lru_cache(maxsize=4096)
def key_of(text: str) -> str:
    """The same for `Adelie`, `adelie ` and `Adelie.`, and for `1`, `1.0` and `1,0`."""
    key = unicodedata.normalize("NFKC", tidied(text)).casefold()
    if PLAIN_NUMBER.fullmatch(key) and not GROUPED.fullmatch(key):
        return f"{float(key.replace(',', '.')) + 0:.15g}"
    return key.rstrip(".。") or key


def is_gap(text: str) -> bool:
    return key_of(text) in GAPS


def words_of(name: str) -> list[str]:
    """The same for `BodyMass`, `body_mass` and `Body mass`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W_]+", spaced.casefold())


def match_name(wanted: str, names: tuple[str, ...]) -> str | None:
    """The one name that is written like this, forgiving as little as it takes."""
    if wanted in names:
        return wanted
    for simplified in (key_of, lambda name: "".join(words_of(name)) or name):
        simple = simplified(wanted)
        matches = [name for name in names if simplified(name) == simple]
        if len(matches) == 1:
            return matches[0]
    return None


def label_rank(name: str) -> int | None:
    """For a name like a label's, a number that is lower the likelier it is."""
    words = [word for word in words_of(name) if word != "name"]
    if words and all(word in LABEL_WORDS for word in words):
        return min(map(LABEL_WORDS.index, words))
    return None
