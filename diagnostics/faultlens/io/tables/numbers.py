"""Numbers in cells, with either decimal mark and any mark between thousands."""

import re
import unicodedata
from collections.abc import Iterable

from faultlens.core.numbers import LIKE_THOUSANDS

_PLAIN = {mark: re.compile(rf"[-+]?(\d+[{mark}]?\d*|[{mark}]\d+)(e[-+]?\d+)?") for mark in ".,"}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{other}']\d{{3}})+([{mark}]\d*)?")
    for mark, other in (".,", ",.")
}


def tidy(cell: str) -> str:
    text = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")
    return "".join(text.casefold().split())


def is_in_doubt(text: str) -> bool:
    return bool(LIKE_THOUSANDS.fullmatch(text.lstrip("+-")))


def value_of(text: str, mark: str) -> float | None:
    if _PLAIN[mark].fullmatch(text):
        return float(text.replace(",", "."))
    if _GROUPED[mark].fullmatch(text):
        return float(re.sub(rf"[^-\d{mark}]", "", text).replace(",", "."))
    return None


def marks_in_use(texts: Iterable[str]) -> set[str]:
    """The decimal marks of those numbers that can be read in one way only."""
    found: set[str] = set()
    for text in texts:
        for mark, other in (".,", ",."):
            is_telling = mark not in found and (mark in text or other in text)
            if is_telling and value_of(text, other) is None and value_of(text, mark) is not None:
                found.add(mark)
    return found
