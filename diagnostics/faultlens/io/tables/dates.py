"""Dates and times of day in their usual spellings, as the clock showed them.

Cells that differ only in their digits are spelt alike, so each such shape is understood once, and
its digits are then read for all of its cells together.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from faultlens.core.arrays import Flags, Integers
from faultlens.core.tables import DateOrder

NO_DATE, NO_OFFSET = np.datetime64("NaT", "s"), -(2**15)
_YEARS = 1930, 2199
_LONGEST, _BLOCK = 64, 2**15
_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "jan", "feb fév", "mar mär mrz", "apr avr", "may mai", "jun", "jul", "aug", "sep",
            "oct okt", "nov", "dec dez déc",
        ),
        1,
    )
    for name in names.split()
}  # fmt: skip
_NAME = r"(?P<name>[^\W\d]{3,9})\.?"
_DAY, _YEAR = r"(?P<day>00?)(?:st|nd|rd|th)?", r"'?(?P<year>0000|00)"
_CLOCK = (
    r"(?:[t\s,_]+(?P<before>上午|下午)?\s*(?P<hour>00?)[:.时]?(?P<minute>00)"
    r"(?:[:.分]?(?P<second>00)(?:[.,]0+)?)?[分秒]?\s*(?P<after>[ap]\.?m\.?)?)?"
    r"\s*(?P<zone>z|[a-z]{2,3}t|utc)?\s*(?:(?P<sign>[+-])(?P<hours>00):?(?P<minutes>00)?)?"
)
_SPELLINGS = [
    re.compile(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]*\s+)?{spelling}{_CLOCK}", re.I)
    for spelling in (
        r"(?P<year>0000)\s*[-/.年]\s*(?P<month>00?)\s*[-/.月]\s*(?P<day>00?)(?:\s*[日号])?",
        r"(?P<year>0000)(?P<month>00)(?P<day>00)",
        r"(?P<year>0000)(?:[-/]|年)(?P<month>00?)月?",
        rf"(?P<first>00?)(?P<mark>[-/.])\s?(?P<other>00?)(?P=mark)\s?{_YEAR}",
        rf"{_DAY}[-/. ]*{_NAME}[-/, ]*{_YEAR}",
        rf"{_NAME}[-/ ]*{_DAY}[-/, ]+{_YEAR}",
        rf"(?P<year>0000)[-/ ]{_NAME}[-/ ]{_DAY}",
    )
]
_SPREADSHEET_DAYS, _POSIX = re.compile(r"0{5}([.,]0+)?"), re.compile(r"(0{9,10})(\.0+|(?:000)*)")
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "s")
_PAUSE_S, _FEWEST_STEPS = 6 * 3600, 5


@dataclass(frozen=True)
class Readings:
    """Each cell in each order. Most are the same in all."""

    day_first: np.ndarray
    month_first: np.ndarray
    year_first: np.ndarray
    offsets: Integers  # in minutes east of UTC, or NO_OFFSET

    def __getitem__(self, chosen: Integers) -> "Readings":
        distinct = {id(own): own for own in vars(self).values()}
        taken = {key: own[chosen] for key, own in distinct.items()}
        return Readings(*(taken[id(own)] for own in vars(self).values()))

    def in_order(self, order: DateOrder) -> np.ndarray:
        moments: np.ndarray = getattr(self, order.replace("-", "_"))
        return moments

    def differ(self, order: DateOrder) -> Flags:
        """From day first."""
        return np.asarray(self.in_order(order).view(np.int64) != self.day_first.view(np.int64))


def _number(digits: Integers, start: int, stop: int) -> Integers:
    return (digits[:, start:stop].astype(np.int64) - ord("0")) @ 10 ** np.arange(stop - start)[::-1]


def _moments(year: Integers, month: Integers, day: Integers, seconds: Integers) -> np.ndarray:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1)
    is_real = (days.astype(months.dtype) == months) & (month >= 1) & (month <= 12) & (seconds >= 0)
    return np.where(is_real, days.astype(NO_DATE.dtype) + seconds, NO_DATE)


def _with_its_century(year: Integers) -> Integers:
    return year + np.where(2000 + year > date.today().year + 1, 1900, 2000)


def _spelt(found: re.Match[str], digits: Integers) -> tuple[np.ndarray, ...]:
    parts = found.groupdict()

    def part(name: str, otherwise: int = 0) -> Integers:
        if parts.get(name):
            return _number(digits, *found.span(name))
        return np.full(len(digits), otherwise)

    year, hour, minute, second = map(part, ("year", "hour", "minute", "second"))
    if half := (parts["before"] or parts["after"] or "").casefold():
        hour = hour % 12 + 12 * half.startswith(("p", "下"))
    is_a_time = (minute < 60) & (second <= 60) & (60 * hour + minute <= 24 * 60)
    seconds = np.where(is_a_time, 3600 * hour + 60 * minute + second, -1)
    offsets = (60 * part("hours") + part("minutes")) * (-1 if parts["sign"] == "-" else 1)
    if not parts["sign"] and (parts["zone"] or "").casefold() not in ("z", "utc", "gmt"):
        offsets[:] = NO_OFFSET
    is_short = len(parts["year"]) == 2
    whole_year = _with_its_century(year) if is_short else year
    if not parts.get("first"):
        month = part("month", _MONTHS.get((parts.get("name") or "")[:3].casefold(), 0))
        return *(_moments(whole_year, month, part("day", 1), seconds),) * 3, offsets
    first, other = part("first"), part("other")
    day_first = _moments(whole_year, other, first, seconds)
    return (
        day_first,
        day_first if parts["mark"] == "." else _moments(whole_year, first, other, seconds),
        _moments(_with_its_century(first), other, year, seconds) if is_short else day_first,
        offsets,
    )


def _of_shape(shape: str, digits: Integers, cells: np.ndarray) -> tuple[np.ndarray, ...] | None:
    if _SPREADSHEET_DAYS.fullmatch(shape):
        days = np.strings.replace(cells, ",", ".").astype(np.float64)
        moments = _SPREADSHEET_EPOCH + np.round(86_400 * days).astype(np.int64)
        return *(moments,) * 3, np.array(NO_OFFSET)
    if found := _POSIX.fullmatch(shape):
        return *(_number(digits, *found.span(1)).astype(NO_DATE.dtype),) * 3, np.array(0)
    found = next(filter(None, (spelling.fullmatch(shape) for spelling in _SPELLINGS)), None)
    return _spelt(found, digits) if found else None


def _read_block(cells: np.ndarray, into: Sequence[np.ndarray]) -> None:
    width = min(_LONGEST, max(1, int(np.strings.str_len(cells).max())))
    letters = cells.astype(f"U{width}").view(np.uint32).reshape(len(cells), width)
    if (odd := np.flatnonzero((letters > 127).any(1))).size:  # such as digits of full width
        cells = cells.copy()
        cells[odd] = [unicodedata.normalize("NFKC", cell) for cell in cells[odd].tolist()]
        letters = cells.astype(f"U{width}").view(np.uint32).reshape(len(cells), width)
    shapes = np.where((letters >= ord("0")) & (letters <= ord("9")), ord("0"), letters)
    written = shapes.astype(np.uint32).view(f"U{width}")[:, 0]
    alike: dict[str, list[int] | slice] = {str(written[0]): slice(None)}
    if (shapes != shapes[0]).any():
        places = defaultdict(list)
        for place, shape in enumerate(written.tolist()):
            places[shape].append(place)
        alike = dict(places)
    for shape, own in alike.items():
        if "0" in shape and (found := _of_shape(shape, letters[own], cells[own])):
            for column, values in zip(into, found, strict=True):
                column[own] = values


def read_dates(cells: np.ndarray) -> Readings:
    orders = [np.full(len(cells), NO_DATE) for _ in range(3)]
    offsets = np.full(len(cells), NO_OFFSET, np.int16)
    for start in range(0, len(cells), _BLOCK):
        block = slice(start, start + _BLOCK)
        _read_block(cells[block], [own[block] for own in (*orders, offsets)])
    first, last = (np.datetime64(str(year), "s") for year in _YEARS)
    for own in orders:
        own[(own < first) | (own > last)] = NO_DATE
    usual = orders[0].view(np.int64)  # orders that agree share their memory
    shared = (orders[0] if (own.view(np.int64) == usual).all() else own for own in orders)
    return Readings(next(shared), next(shared), next(shared), offsets)


def _runs_on(moments: np.ndarray) -> bool:
    """Like a logger's, with no pause where the date changes."""
    moments = moments[~np.isnat(moments)]
    steps = np.abs(np.diff(moments).astype(np.int64))
    at_midnight: Flags = np.diff(moments.astype("datetime64[D]")).astype(bool)
    within = steps[~at_midnight & (steps > 0)]
    return bool(
        len(within) >= _FEWEST_STEPS and at_midnight.any() and steps[at_midnight].max() < _PAUSE_S
    )


def _span(moments: np.ndarray) -> int:
    return int(np.ptp(moments[~np.isnat(moments)].view(np.int64)))


def _day_or_month_first(readings: Readings) -> DateOrder | None:
    if not readings.differ("month-first").any():
        return "day-first"
    day, month = ~np.isnat(readings.day_first), ~np.isnat(readings.month_first)
    for_day, for_month = (day & ~month).any(), (month & ~day).any()
    if not (for_day or for_month):
        for_day, for_month = _runs_on(readings.day_first), _runs_on(readings.month_first)
    return None if for_day == for_month else "day-first" if for_day else "month-first"


def order_shown_by(readings: Readings, header: str) -> DateOrder | None:
    """Of rows in the table's order."""
    order, is_short = _day_or_month_first(readings), readings.differ("year-first")
    if not is_short.any() or np.isnat(as_years := readings.year_first[is_short]).any():
        return order
    if re.search("[\u3400-\u9fff]", header):  # Chinese puts the year first
        return "year-first"
    usual = readings.in_order(order or "day-first")[is_short]
    # Days that are taken for years scatter the dates over decades.
    return None if np.isnat(usual).all() or _span(usual) > 3 * _span(as_years) > 0 else order


def holds_dates(cells: Sequence[str]) -> bool:
    """Spelt as such, since a bare number may be anything."""
    filled = [cell for cell in cells if cell]
    spelt = [cell for cell in filled if not re.fullmatch(r"\d*[.,]?\d*", cell)]
    readings = read_dates(np.array(spelt, np.dtypes.StringDType()))
    orders = readings.day_first, readings.month_first, readings.year_first
    return bool(2 * (~np.isnat(orders)).any(0).sum() > len(filled))
