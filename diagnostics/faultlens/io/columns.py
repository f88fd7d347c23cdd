"""Which columns of a table are channels, and what the others say of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.recording import StatedRate, rates_agree
from faultlens.core.text import tr
from faultlens.core.units import is_unit
from faultlens.io.pauses import timing_in
from faultlens.io.tables.names import plain
from faultlens.io.times import Ticks, is_a_time_column, unit_in

_NOT_SIGNALS = re.compile(r"index|id|no|sample(no|number|index)?|label|class|target|序号")
_SPEED = re.compile(r"(shaft|motor)?(speed)?rpm")
_IN_BRACKETS = re.compile(r"(.*)[(\[]([^(\[]+)[)\]]")
_CLOCK_LIMITS = (24, 60, 61, 1e6)  # hours, minutes, seconds and microseconds
_CLOCK_SECONDS = (3600, 60, 1, 1e-6)


@dataclass
class Roles:
    channels: list[int]
    clock: dict[int, float] = field(default_factory=dict)  # the columns that add up to the time
    time_name: str = ""
    time_unit: float | None = None
    usually_seconds: bool = True
    speed: int | None = None
    start_time: str | None = None
    clocks_differ: bool = False
    clock_is_a_guess: bool = False  # no name says so

    def times_in(self, columns: Floats, places: Integers | None = None) -> Floats:
        """`places` says where in `columns` those lie whose roles these are."""
        parts = (
            weight * columns[n if places is None else places[n]].astype(np.float64)
            for n, weight in self.clock.items()
        )
        return np.asarray(sum(parts))

    def rates(self, ticks: Ticks | None) -> list[StatedRate]:
        return (
            ticks.rates(self.time_name, self.time_unit, self.usually_seconds)
            if ticks and not self.clocks_differ
            else []
        )


def name_and_unit(header: str) -> tuple[str, str]:
    """Such as "Drive end (g)", "x [m/s²]" or "accel_g"."""
    found = _IN_BRACKETS.fullmatch(header) or re.fullmatch(r"(.+)_(g|mg)", header)
    return (found[1].rstrip(), found[2].strip()) if found and is_unit(found[2]) else (header, "")


def _seconds_of_a_clock(columns: Sequence[Floats]) -> Floats | None:
    """Hours, minutes, seconds and microseconds, each in a column of its own."""
    if len(columns) <= len(_CLOCK_LIMITS):
        return None
    parts = np.array(columns[: len(_CLOCK_LIMITS)])
    in_range = (parts >= 0).all() and (parts.max(1) <= _CLOCK_LIMITS).all()
    if not in_range or (parts[:3] % 1).any() or parts[3].max() < 1000:
        return None
    seconds = np.array(_CLOCK_SECONDS) @ parts
    return seconds if np.mean(np.diff(seconds) > 0) > 0.9 else None


def _is_ramp(values: Floats) -> bool:
    """As even as a clock, to within a step. A slow signal is not."""
    steps = np.diff(values[np.isfinite(values)])
    if len(steps) < 4 or not steps.any() or not ((steps >= 0).all() or (steps <= 0).all()):
        return False
    return np.mean(steps != 0) > 0.02 and bool(timing_in(values * np.sign(steps.sum())).ticks)


def _run_apart(first: Floats, second: Floats) -> bool:
    """Other than by their units."""
    spans = [np.fmax.reduce(own) - np.fmin.reduce(own) for own in (first, second)]
    return all(spans) and not any(rates_agree(spans[0] * 1e3**n, spans[1]) for n in range(-3, 4))


@np.errstate(all="ignore")
def find_roles(names: Sequence[str], columns: Sequence[Floats]) -> Roles:
    roles = Roles(list(range(len(columns))))
    if (seconds := _seconds_of_a_clock(columns)) is not None:
        minutes, second = divmod(float(seconds[0]), 60)
        start = f"{int(minutes) // 60:02}:{int(minutes) % 60:02}:{second:09.6f}"
        parts = dict(enumerate(_CLOCK_SECONDS))
        return Roles(roles.channels[4:], parts, tr("the clock columns"), 1.0, start_time=start)
    timed = [n for n, name in enumerate(names) if is_a_time_column(name, columns[n])]
    counters = [n for n, name in enumerate(map(plain, names)) if _NOT_SIGNALS.fullmatch(name)]
    counters = [n for n in counters if not np.nan_to_num(columns[n] % 1).any()]  # Id is a current
    roles.clocks_differ = any(_run_apart(columns[timed[0]], columns[n]) for n in timed[1:])
    # Where many columns climb evenly, none of them stands out as time.
    ramps = list(islice((n for n, column in enumerate(columns) if _is_ramp(column)), 3))
    ramps = [n for n in ramps if n in (0, 1, len(columns) - 1)] if len(ramps) <= 2 else []
    ramps = ramps if len(ramps) < len(columns) else []
    ramps = [n for n in ramps if n in timed or not re.search(r"[(\[]", names[n])]  # another unit
    steps = {n: Ticks.of(columns[n][:100]) for n in ramps}
    counters += [n for n, ticks in steps.items() if ticks and ticks.counts_samples]
    clock = next(iter(timed or [n for n in ramps if n not in counters]), None)
    roles.speed = next(
        (n for n, name in enumerate(map(plain, names)) if _SPEED.fullmatch(name)), None
    )
    roles.channels = [n for n in roles.channels if n not in (*timed, *counters, clock, roles.speed)]
    if clock is not None:
        roles.clock, roles.time_unit = {clock: 1}, unit_in(names[clock])
        roles.clock_is_a_guess = clock not in timed
        roles.time_name = names[clock] or tr("column {number}", number=clock + 1)
        roles.usually_seconds = clock in timed or (
            clock < min(roles.channels, default=0) and not names[clock]
        )
    return roles
