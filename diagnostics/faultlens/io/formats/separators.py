"""What separates the cells of a table of samples, and which mark is the decimal one."""

import csv
import re
from itertools import pairwise, product, zip_longest

from faultlens.core.errors import InputError
from faultlens.core.text import tr
from faultlens.io.formats.cells import CLOCK, number_and_unit
from faultlens.io.tables.numbers import PLAIN, is_in_doubt, marks_in_use, tidy, value_of

SPACES = r"\s+"
_SEPARATORS = ";", "\t", ",", "|", SPACES  # the first wins a tie


def cells_of(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return re.findall(r"\S+", line, re.ASCII)
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _worth(cell: str, mark: str, is_alone: bool) -> float:
    """A line such as "12,345" or "12 345" is likelier two numbers than one with thousands."""
    if not (number := number_and_unit(cell)[0]):
        return 0
    is_plain = PLAIN[mark].fullmatch(number.replace("−", "-").casefold())
    is_whole = is_plain or (not is_alone and value_of(tidy(number), mark) is not None)
    return len(cell) * (1 if is_whole else 0.5)


def _fit(rows: list[list[str]], mark: str) -> float:
    """The share of the text that is then numbers or times."""
    numbers = sum(_worth(cell, mark, len(row) == 1) for row in rows for cell in row)
    cells = [cell for row in rows for cell in row]
    clocks = sum(min(len(cell), 12) for cell in cells if CLOCK.search(cell))
    return round((numbers + clocks) / sum(map(len, cells)), 2) if numbers else 0


def _mark(rows: list[list[str]], likeliest: str) -> str:
    columns = [
        [tidy(number_and_unit(cell)[0]).lstrip("+-") for cell in column]
        for column in zip_longest(*rows, fillvalue="")
    ]
    if shown := marks_in_use(number for column in columns for number in column):
        return shown.pop() if len(shown) == 1 else likeliest
    for column in columns:  # in which 1,234 may stand beside 987, or beside nothing that tells
        if doubtful := next(filter(is_in_doubt, column), ""):
            are_thousands = any(number.isdecimal() and len(number) > 1 for number in column)
            return ".,".replace(doubtful[-4], "") if are_thousands else doubtful[-4]
    return likeliest


def _one_comma(lines: list[str], body: list[str]) -> tuple[str, str]:
    """Is 12,5 one number or two? The header or the digits may tell."""
    titles = [line for line in lines[: len(lines) // 2] if re.search(r"[^\W\deE]", line)]
    titles = [line for line in titles if not number_and_unit(line.strip())[0]]
    if any(re.search(r"^-0,|,0\d", line) for line in body) or (titles and "," not in titles[-1]):
        return ";", _mark([[line.strip()] for line in body], ",")
    firsts = [line.partition(",")[0].strip()[:20] for line in body]
    counts_up = all(
        a.isdecimal() and b.isdecimal() and int(a) < int(b) for a, b in pairwise(firsts)
    )
    if titles or counts_up:
        return ",", "."
    raise InputError(
        tr(
            "“{line}” could be one number with a decimal comma, or two columns. Add a header.",
            line=body[0].strip(),
        )
    )


def separator_and_mark(lines: list[str]) -> tuple[str, str]:
    filled = [line for line in lines if re.search(r"\d", line)]
    body = filled[len(filled) // 2 :][:200]
    text = "".join(body)  # a separator that it lacks fits no better than the first
    separators = [own for own in _SEPARATORS if own in (";", ",", SPACES) or own in text]
    rows = {own: [cells_of(line, own) for line in body] for own in separators}
    fits = {(own, mark): _fit(rows[own], mark) for own, mark in product(separators, ".,")}
    separator, mark = best = max(fits, key=fits.__getitem__)
    is_one_cell = ";" not in text and "," in text
    if best == (";", ",") and is_one_cell and fits[",", "."] >= fits[best]:
        return _one_comma([line for line in lines if line.strip()], body)
    return separator, _mark(rows[separator], mark)
