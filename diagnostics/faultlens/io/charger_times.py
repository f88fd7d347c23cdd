"""When a log's events and an order's steps happened, all on one clock."""

import re
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Flags, Integers
from faultlens.core.fleet import Times, day_numbers
from faultlens.core.site_time import zone_named
from faultlens.core.text import tr
from faultlens.io.tables.dates import NO_OFFSET
from faultlens.io.tables.records import Records

_TIME_OF_DAY = re.compile(r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s*([ap]m)?", re.I)
# A charger whose clock was never set counts from 1970, or from the first day of 2000.
_FIRST_DAY, _LAST_DAY = np.datetime64("2000-01-02"), np.datetime64("2140-01-01")
_LATE_DAYS, _EARLY_DAYS, _STRAY_SHARE, _FEWEST_TO_TELL = 60, 3 * 365, 0.001, 30
_CELLS_LOOKED_AT = 200
_AS_WRITTEN = "as written"  # the clock of a fleet whose times were stored without their offsets
_SUMMER_MINUTES, _A_MINUTE = 60, np.timedelta64(60, "s")


@dataclass
class Clock:
    """A fleet's. With no time zone, it takes the offset of the earliest time that states one."""

    name: str = ""  # a time zone, or minutes east of UTC with their sign

    def shows(self, times: Times, offsets: Integers, is_good: Flags) -> Times:
        """Times that state no offset are on this clock already."""
        stated = (offsets != NO_OFFSET) & is_good & ~np.isnat(times)
        if self.name == _AS_WRITTEN or not stated.any():
            return times
        own, offsets = times[stated], offsets[stated]
        self.name = self.name or f"{offsets[own.argmin()]:+d}"
        if self.name[0] in "+-":
            behind = int(self.name) - offsets
            times[stated] = own + np.where(abs(behind) == _SUMMER_MINUTES, 0, behind) * _A_MINUTE
        else:
            import pandas as pd

            moments = pd.DatetimeIndex(own - offsets * _A_MINUTE, tz="UTC")
            times[stated] = moments.tz_convert(zone_named(self.name)).tz_localize(None)
        return times


def _reject_unset(records: Records, role: str, times: Times) -> None:
    records.reject(
        (times < _FIRST_DAY) | (times > _LAST_DAY),
        lambda row: tr("{date} is from a clock that was not set.", date=records.cell(role, row)),
    )


def times_in(records: Records, role: str, clock: Clock) -> Times:
    times, offsets = records.dates_and_offsets(role)
    _reject_unset(records, role, times)
    return clock.shows(times, offsets, records.is_good)


def _has_only_times_of_day(records: Records) -> bool:
    rows = np.flatnonzero(records.is_filled("time"))[:_CELLS_LOOKED_AT].tolist()
    found = sum(bool(_TIME_OF_DAY.fullmatch(records.cell("time", row))) for row in rows)
    return 2 * found > len(rows) or not rows


def _strays(days: Integers, is_good: Flags) -> Flags:
    """A mistyped year would become the day that is forecast, or years of quiet before the log."""
    ordered, found = np.sort(days[is_good]), np.zeros(len(days), bool)
    if len(ordered) >= _FEWEST_TO_TELL:
        few, gaps = max(1, int(_STRAY_SHARE * len(ordered))), np.diff(ordered)
        least = max(_LATE_DAYS, 4 * gaps[few:-few].max())
        if (late := np.flatnonzero(gaps[-few:] > least)).size:
            found |= days >= ordered[late[0] - few]
        if (early := np.flatnonzero(gaps[:few] > max(least, _EARLY_DAYS))).size:
            found |= days <= ordered[early[-1]]
    return found


def event_times(records: Records, clock: Clock) -> Times:
    if records.has(role := "time_date") and _has_only_times_of_day(records):
        times = records.with_time_of_day(records.dates(role), "time")
        _reject_unset(records, role, times)
    else:
        times = times_in(records, role := "time", clock)
    records.reject(np.isnat(times), lambda _: tr("has no time."))
    records.reject(
        times > np.datetime64("now") + np.timedelta64(1, "D"),
        lambda row: tr("{date} is in the future.", date=records.cell(role, row)),
    )
    records.reject(
        _strays(day_numbers(times), records.is_good),
        lambda row: tr("{date} lies far from all other dates.", date=records.cell(role, row)),
    )
    return times
