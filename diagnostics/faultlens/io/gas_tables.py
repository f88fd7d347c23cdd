"""A table of oil samples: when they were taken, and what they held."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from faultlens.core.arrays import Flags, Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.gases import GASES, KEY_GASES, Samples, Transformer, in_years, last_moment_of
from faultlens.core.tables import TOTALS, BadRow, TableSource, name_bad_rows
from faultlens.core.text import listed, tr, tr_count
from faultlens.io.gas_cells import blanks_notice, gases_in
from faultlens.io.gas_headers import sample_table
from faultlens.io.gas_owners import Owners, owners_in
from faultlens.io.tables.body import FIRST_CELL
from faultlens.io.tables.dates import NO_DATE
from faultlens.io.tables.names import words_in
from faultlens.io.tables.records import Records, read_table

_YES = re.compile(r"y(es)?|x|1( 0)?|true|ja|是|已")
_DEGASSED = re.compile(r"((after|post|oil) )*degass(ed|ing)|已?(真空)?(脱气|滤油|换油)(处理)?后?")
_SUMMARY = re.compile(
    f"{TOTALS.pattern}|"
    r"(?!.*(over|above|exceed|within|below|under|[超低高]))(.*(\blimits?\b|注意值|限值|标准值).*)"
)
_A_DAY = np.timedelta64(1, "D")


@dataclass(frozen=True)
class SampleTable:
    samples: Samples  # of every row that was meant as one, in the table's order
    problems: Mapping[int, str]  # of those that cannot be used
    bad_rows: Sequence[BadRow]

    @property
    def is_good(self) -> Flags:
        return ~np.isin(np.arange(len(self.samples)), list(self.problems))


def _by_cell(records: Records, role: str, value: Callable[[str], float]) -> Floats:
    places, cells = records.categories(role)
    return np.array(list(map(value, cells)), np.float64)[places]


def _says(records: Records, role: str, pattern: re.Pattern[str]) -> Flags:
    return _by_cell(records, role, lambda c: bool(pattern.fullmatch(" ".join(words_in(c))))) > 0


def _first_number(cell: str, pattern: str = r"\d+(?:[.,]\d+)?") -> float:
    found = re.search(pattern, cell)
    return float(found[0].replace(",", ".")) if found else math.nan


def _year(cell: str) -> float:
    """Its middle, since ages are wanted to the year."""
    cell = re.sub(r"^([12])[.,\s](?=\d{3}$)", r"\1", cell)  # formatted as a number: 1,998
    return _first_number(cell, r"(?<!\d)(19|20)\d\d(?=(\d{4})?(?!\d))") + 0.5


def _kilovolts(cell: str) -> float:
    """Of "13.8/500 kV" the highest."""
    values = map(_first_number, re.findall(r"\d[\d.,]*", cell))
    return max((own / 1000 if own > 1500 else own for own in values), default=math.nan)


def _is_summary(records: Records) -> Flags:
    sheets = (" ".join(words_in(header.sheet.name)) for header in records.headers)
    has_others = len(records.headers) > 1
    of_sheets = np.array([has_others and bool(_SUMMARY.fullmatch(name)) for name in sheets])
    cells = [_says(records, role, _SUMMARY) for role in ("transformer", "site", FIRST_CELL)]
    return np.asarray(np.any(cells, 0) | of_sheets[records.sheet_of_row])


def _transformers(records: Records, whose: Owners, times: np.ndarray) -> list[Transformer]:
    owners, names = whose.places, whose.names

    def last_stated(values: Floats) -> list[float | None]:
        found, rows = np.full(len(names), None), ~np.isnan(values) & records.is_good
        found[owners[rows]] = values[rows]
        return list(found)

    years = in_years(np.where(np.isnat(times), np.datetime64(datetime.now(), "s"), times))
    built = _by_cell(records, "built", _year)
    built = np.where(np.isnan(built), years - _by_cell(records, "age", _first_number), built)
    is_degassed = _says(records, "degassed", _YES) | _says(records, "remark", _DEGASSED)
    is_degassed |= _says(records, "degassed", _DEGASSED)
    has_gas = np.any([records.is_filled(gas) for gas in GASES], 0)
    moments = np.where(has_gas, times, last_moment_of(times)).view(np.int64)
    degassings = defaultdict(list)
    for row in np.flatnonzero(is_degassed & records.is_good & ~np.isnat(times)).tolist():
        degassings[int(owners[row])].append(int(moments[row]))
    facts = zip(
        names, last_stated(built), last_stated(_by_cell(records, "kv", _kilovolts)), strict=True
    )
    return [
        Transformer(*own, tuple(degassings.get(number, ())), whose.named_after)
        for number, own in enumerate(facts)
    ]


def _remarks(records: Records, gases: Floats, is_sample: Flags) -> list[str]:
    remarks = []
    if absent := [gas for gas in KEY_GASES if not records.has(gas)]:
        remarks.append(tr("No column was found for {gases}.", gases=listed(absent)))
    present = [n for n, gas in enumerate(KEY_GASES) if gas not in absent]
    is_blank = np.array([~records.is_filled(KEY_GASES[n]) & np.isnan(gases[:, n]) for n in present])
    if blanks := int((is_blank.any(0) & is_sample & records.is_good).sum()):
        remarks.append(blanks_notice(blanks))
    if empty := int((~is_sample & records.is_good).sum()):
        remarks.append(
            tr_count(
                "{count} row holds no gas, and is passed over.",
                "{count} rows hold no gas, and are passed over.",
                empty,
            )
        )
    return remarks


def read_sample_table(
    source: TableSource, name: str, blank_is_below_detection: bool, context: Context
) -> SampleTable:
    """A `name` makes all of the samples one transformer's."""
    with naming(source.file):
        records = read_table(source, sample_table(), context)
        is_summary = _is_summary(records)
        records.reject(is_summary, lambda _: tr("is a summary or a limit, and not a sample."))
        gases, dated_by = gases_in(records, GASES, blank_is_below_detection), "date"
        if records.has(dated_by):
            times = records.with_time_of_day(records.dates(dated_by), "time")
        else:
            times = records.dates(dated_by := "time")
        is_sample = ~np.isnan(gases).all(1) & ~is_summary
        records.reject(
            times > np.datetime64(datetime.now(), "s") + _A_DAY,
            lambda row: tr("{date} is in the future.", date=records.cell(dated_by, row)),
        )
        owners = owners_in(
            records, source, name, np.where(is_sample, times, NO_DATE), gases, is_sample, context
        )
        bad_rows = records.bad_rows
        if bad_rows and len(records) == 1:
            raise InputError(f"{bad_rows[0].place}: " * (not source.pasted) + bad_rows[0].cause)
        name_bad_rows(source.file, bad_rows, context)
        if not (is_sample & records.is_good).any():
            raise InputError(tr("has no row that can be used."))
    for remark in _remarks(records, gases, is_sample):
        context.notice(f"{source.file}: {remark}")
    transformers = _transformers(records, owners, times)
    samples = Samples(transformers, owners.places, times, gases, records.lines)
    places = np.cumsum(is_sample) - 1
    problems = {
        int(places[row]): cause for row, cause in records.causes().items() if is_sample[row]
    }
    return SampleTable(samples[is_sample], problems, bad_rows)
