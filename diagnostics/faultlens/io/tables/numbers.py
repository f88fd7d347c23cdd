"""Numbers in cells, with either decimal mark and any mark between thousands."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.numbers import LIKE_THOUSANDS

PLAIN = {mark: re.compile(rf"[-+]?(\d++[{mark}]?\d*|[{mark}]\d+)(e[-+]?\d+)?") for mark in ".,"}
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹①-⑳]")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)\s++(?=\d)(?!\d{3}(?!\d))")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{other}']\d{{3}})+([{mark}]\d*)?")
    for mark, other in (".,", ",.")
}


def tidy(cell: str) -> str:
    """A footnote's mark, or a second number in the cell, must not become more digits."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", _RAISED.sub("^", cell)).replace("−", "-")
    return "".join(_BETWEEN_NUMBERS.sub("_", cell).casefold().split())


def is_in_doubt(text: str) -> bool:
    return bool(LIKE_THOUSANDS.fullmatch(text.lstrip("+-")))


def value_of(text: str, mark: str) -> float | None:
    if PLAIN[mark].fullmatch(text):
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


def simple_values(cells: np.ndarray, marks: str) -> Floats:
    """Quickly, for the usual cell: digits, with a mark that leaves no doubt. NaN for the others."""
    pointed = np.strings.replace(cells, ",", ".") if "," in marks else cells
    lengths, at = np.strings.str_len(cells), np.strings.find(pointed, ".")
    is_simple = np.strings.isdecimal(np.strings.replace(pointed, ".", "", 1)) & (lengths < 30)
    is_simple &= (at < 0) | (at != lengths - 4)
    if "." not in marks:
        is_simple &= np.strings.find(cells, ".") < 0
    values = np.full(len(cells), np.nan)
    values[is_simple] = pointed[is_simple].astype(np.float64)
    return values
