"""Whether levels, changes and rates are abnormal: IEEE C57.104-2019, and DL/T 722's attention."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.gas_limits import ByOxygen, GasLimits
from faultlens.core.gases import FAULT_GASES, GASES, KEY_GASES, Samples, in_years
from faultlens.dga.history import History
from faultlens.dga.ratios import ratio

_LONG_RATE_MONTHS = 9.9  # ten, less the few days by which months differ
_HIGH_KV = 330
_HYDROCARBONS = slice(1, len(KEY_GASES))
_SHORTEST_MONTHS = 0.9  # over less, a month's rise would be mostly the laboratory's scatter


@dataclass(frozen=True)
class Check:
    """Samples x FAULT_GASES."""

    values: Floats
    limits: Floats

    def is_over(self, rows: int | slice = slice(None)) -> Flags:
        return np.asarray(self.values[rows] > self.limits[rows])


@dataclass(frozen=True)
class Status:
    watch: Check
    action: Check
    changes: Check
    rates: Check
    is_low_in_oxygen: Flags
    attention: Mapping[str, Flags]  # DL/T 722's, by its cause

    def by_gas(self) -> Integers:
        """1, 2 or 3, and 0 for a gas that was not measured."""
        found = [
            self.action.is_over() | self.rates.is_over(),
            self.watch.is_over() | self.changes.is_over(),
            ~np.isnan(self.watch.values),
        ]
        return np.select(found, [3, 2, 1]).astype(np.int8)


def _age_bands(samples: Samples, today: np.datetime64) -> Integers:
    when = np.where(np.isnat(samples.times), today, samples.times)
    ages = in_years(when) - samples.of_owners("built_year")
    return np.select([ages < 10, ages < 31, ages >= 31], [1, 2, 3])


def _attention(samples: Samples, history: History, limits: GasLimits) -> dict[str, Flags]:
    own, gases = limits.attention, samples.gases
    is_high = samples.of_owners("voltage_kv") >= _HIGH_KV
    total = gases[:, _HYDROCARBONS].sum(1)
    moved = history.movement(total)
    months = np.where(moved.months_since > _SHORTEST_MONTHS, moved.months_since, np.nan)
    percent = 100 * ratio(moved.change, total - moved.change) / months
    return {
        "hydrogen": gases[:, 0] > own.hydrogen,
        "hydrocarbons": np.nansum(gases[:, _HYDROCARBONS], 1) > own.hydrocarbons,
        "acetylene": gases[:, 4] > np.where(is_high, own.acetylene_from_330_kv, own.acetylene),
        "rising": percent > own.hydrocarbons_percent_a_month,
    }


def status_of(samples: Samples, limits: GasLimits, today: np.datetime64) -> Status:
    oxygen = ratio(*(samples.gases[:, GASES.index(gas)] for gas in ("O2", "N2")))
    is_low = oxygen <= limits.low_oxygen_ratio

    def check(values: Floats, table: Mapping[str, ByOxygen], choices: Integers) -> Check:
        cube = np.array([[table[gas].high, table[gas].low] for gas in FAULT_GASES])
        return Check(values, cube[np.arange(len(cube)), is_low.astype(int)[:, None], choices])

    levels, history = samples.gases[:, : len(FAULT_GASES)], History(samples)
    moved = [history.movement(own) for own in levels.T]
    ages = _age_bands(samples, today)[:, None]
    is_long = np.column_stack([own.months_of_rate >= _LONG_RATE_MONTHS for own in moved])
    return Status(
        check(levels, limits.watch_levels, ages),
        check(levels, limits.action_levels, ages),
        check(np.column_stack([own.change for own in moved]), limits.changes, 0 * ages),
        check(np.column_stack([own.rate for own in moved]), limits.rates, is_long.astype(int)),
        is_low,
        _attention(samples, history, limits),
    )


def doernenburg_applies(gases: Floats, limits: GasLimits) -> Flags:
    names = list(limits.doernenburg)
    levels, least = gases[:, list(map(GASES.index, names))], list(limits.doernenburg.values())
    is_telling = np.isin(names, ("H2", "CH4", "C2H4", "C2H2"))
    is_high = ((levels > 2 * np.array(least)) & is_telling).any(1)
    return np.asarray(is_high & ((levels > least).sum(1) >= 2))
