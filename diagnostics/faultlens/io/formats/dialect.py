"""How a table of samples is written, from its first lines."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from faultlens.core.errors import InputError
from faultlens.core.text import tr
from faultlens.core.units import is_unit
from faultlens.io.times import SECONDS, words_of

SPACES = r"\s+"
_DIALECTS = [(";", "."), (";", ","), ("\t", "."), ("\t", ","), (",", "."), (",", ",")]
_DIALECTS += [("|", "."), ("|", ","), (SPACES, "."), (SPACES, ",")]
_NUMBER = {m: re.compile(rf"[-+−]?(\d+[{m}]?\d*|[{m}]\d+)([eE][-+]?\d+)?") for m in ".,"}
_CLOCK = re.compile(r".*\d:\d\d:\d\d.*")
_GAP = re.compile(r"|nan?|n/a|-+|[-+]?inf(inity)?|#.*", re.IGNORECASE)
_LIKE_A_NUMBER = re.compile(r"\(?[-+−]?[.,]?\d[\d.,' ]*(?:[eE][-+]?\d+)?[-)]?\s*(.*)")
_DATE = re.compile(r"\d\d?\.\d\d?\.\d{2,4}|\d{4}\.\d\d\.\d\d")
_HALF_WIDTH = {ord(c) + 0xFEE0: c for c in "0123456789.-+()[]"}
_RUN = 4  # so many rows of numbers together, and the data has begun


def is_missing(cell: str) -> bool:
    """Such as an empty cell, NaN, a dash or a spreadsheet's error."""
    return cell.startswith("#") or not re.search(r"\d", cell)


def _is_like_a_number(cell: str) -> bool:
    """Also "1,234.5", "(3)" or "0.2 g", whose column must not be passed over as text."""
    found = _LIKE_A_NUMBER.fullmatch(cell)
    return bool(found and (not found[1] or is_unit(found[1])) and not _DATE.fullmatch(cell))


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal_mark: str
    first_line: int  # of the data, from 0
    numbers: tuple[int, ...]  # the columns that hold them
    sparse: tuple[int, ...]  # those of them that are mostly empty at first
    clock: int | None  # the column of dates or times of day
    names: tuple[str, ...]  # of all columns, with any unit from the row beneath
    remarks: tuple[tuple[str, str], ...]  # names and values above the header

    def name(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else ""


def _cells(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return line.split()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _fit(lines: list[str], separator: str, mark: str) -> float:
    """The share of the text that is then numbers or times."""
    cells = [cell for line in lines for cell in _cells(line, separator)]
    numbers = sum(len(cell) for cell in cells if _NUMBER[mark].fullmatch(cell))
    clocks = sum(min(len(cell), 12) for cell in cells if _CLOCK.fullmatch(cell))
    nearly = sum(len(c) for c in cells if _is_like_a_number(c) and not _NUMBER[mark].fullmatch(c))
    share = (numbers + clocks + nearly / 2) / max(1, sum(map(len, cells)))
    return round(share, 2) if numbers + nearly else 0


def _one_comma(lines: list[str], body: list[str]) -> tuple[str, str]:
    """Is 12,5 one number or two? The header or the digits may tell."""
    titles = [line for line in lines[: len(lines) // 2] if re.search(r"[^\W\deE]", line)]
    if any(re.search(r"^-0,|,0\d", line) for line in body) or (titles and "," not in titles[-1]):
        return ";", ","
    firsts = [line.partition(",")[0].strip() for line in body]
    counts_up = all(a.isdigit() and b.isdigit() and int(a) < int(b) for a, b in pairwise(firsts))
    if titles or counts_up:
        return ",", "."
    raise InputError(
        tr(
            "“{line}” could be one number with a decimal comma, or two columns. Add a header.",
            line=body[0].strip(),
        )
    )


def _separator_and_mark(lines: list[str]) -> tuple[str, str]:
    filled = [line for line in lines if re.search(r"\d", line)]
    body = filled[len(filled) // 2 :][:200]
    fits = {dialect: _fit(body, *dialect) for dialect in _DIALECTS}
    best = max(fits, key=fits.__getitem__)
    if not fits[best]:
        raise InputError(tr("holds no table of numbers, and is in no other format that is read."))
    is_one_cell = not any(";" in line for line in body) and any("," in line for line in body)
    if best == (";", ",") and is_one_cell and fits[",", "."] >= fits[best]:
        return _one_comma([line for line in lines if line.strip()], body)
    return best


def _remark(line: str, separator: str, mark: str) -> tuple[str, str] | None:
    """Such as "Sample rate: 25.6 kHz", in one cell or in up to three."""
    text = " ".join(_cells(line, separator)) if mark != separator else line
    found = re.match(r'[#%"\s]*([^\W\d][^:=]*?)(?:\s*[:=]\s*|\s+(?=[-+]?\d))(.+)', text)
    if not found:
        return None
    value = found[2].strip()
    if mark == ",":
        value = re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", value).replace(",", ".")
    return found[1], value


def _names(above: list[list[str]], columns: tuple[int, ...]) -> tuple[str, ...]:
    def has_units(row: list[str]) -> bool:
        cells = [cell.strip("()[] ") for cell in row]
        return any(cells) and all(not c or c in "-" or is_unit(c) or c in SECONDS for c in cells)

    units = above.pop() if len(above) > 1 and has_units(above[-1]) else []
    names = above[-1] if above and len(above[-1]) > columns[-1] else []
    names = [name.lstrip("#% ") for name in names]
    beneath = zip(names, [*units, *[""] * len(names)], strict=False)
    return tuple(
        f"{n} ({u.strip('()[] ')})" if words_of(u) and not n.endswith((")", "]")) else n
        for n, u in beneath
    )


def find_dialect(lines: list[str]) -> Dialect:
    lines = [line.translate(_HALF_WIDTH) for line in lines]
    separator, mark = _separator_and_mark(lines)
    rows = {n: cells for n, line in enumerate(lines) if any(cells := _cells(line, separator))}
    later = list(rows.values())[len(rows) // 2 :]
    kinds = [
        Counter(i for row in later for i, cell in enumerate(row) if fits(cell))
        for fits in (_is_like_a_number, _CLOCK.fullmatch)
    ]
    numbers, clocks = (
        tuple(sorted(i for i, count in kind.items() if 4 * count > len(later))) for kind in kinds
    )

    def is_data(row: list[str]) -> bool:
        """A cell that is spoilt leaves its row a row of data, which is then refused by its line."""
        cells = [row[column] if column < len(row) else "" for column in numbers]
        has_words = any(not (re.search(r"\d", cell) or _GAP.fullmatch(cell)) for cell in cells)
        telling = (
            _is_like_a_number(c) or _CLOCK.fullmatch(c) or c.casefold() == "nan" for c in row
        )
        return 2 * len(row) > len(numbers) and not has_words and any(telling)

    flags = [bool(numbers) and is_data(row) for row in rows.values()]
    start = next((i for i in range(len(flags)) if all(flags[i : i + _RUN])), None)
    if start is None:
        raise InputError(tr("holds no table of numbers, and is in no other format that is read."))
    # One odd cell among the first rows must not make them a header.
    start = next((i for i in range(max(0, start - _RUN), start) if flags[i]), start)
    listed = list(rows.values())
    counted = [cell for cell in listed[start] if cell]
    if len(counted) > 1 and counted == [str(n) for n in range(len(counted))] and not start:
        listed[0], start = [""] * len(listed[0]), 1  # pandas names columns by their numbers
    if start >= len(listed):
        raise InputError(tr("has a header but no rows."))
    first_line = list(rows)[start]
    remarks = tuple(filter(None, (_remark(line, separator, mark) for line in lines[:first_line])))
    names = _names(listed[:start], numbers)
    # A channel may begin late or end early. One that stays empty is dropped once all is read.
    filled = {
        i for row in listed[start:] for i, c in enumerate(row) if c and not _is_like_a_number(c)
    }
    sparse = tuple(i for i, name in enumerate(names) if name and i not in {*filled, *numbers})
    numbers = tuple(sorted(numbers + sparse))
    return Dialect(
        separator, mark, first_line, numbers, sparse, next(iter(clocks), None), names, remarks
    )
