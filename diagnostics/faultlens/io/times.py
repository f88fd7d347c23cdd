"""What a column of times says of the sample rate."""

import re
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.limits import MAX_RATE_HZ, MIN_RATE_HZ
from faultlens.core.recording import StatedRate
from faultlens.core.text import tr
from faultlens.io.tables.names import words_in

SECONDS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds", "秒"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds", "毫秒"), 1e-3),
    **dict.fromkeys(("us", "usec", "micros", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nanoseconds"), 1e-9),
}
_UNITS = SECONDS | dict.fromkeys(("min", "minutes"), 60.0) | dict.fromkeys(("h", "hours"), 3600.0)
_TIME_WORD = re.compile(
    r"(?:gps|posix|utc|unix|date|relative|rel|elapsed)?time(?:stamp)?s?\d?|t\d?|elapsed|zeit|时间"
)
_LEAST_DOUBT = 1e-7
_POSIX_SECONDS = (1e8, 1e10)
_SPREADSHEET_DAYS = (36_526, 54_789)  # from 2000 to 2050
_SLOWEST_TAKEN_AS_SECONDS_HZ = 100  # times in milliseconds would give less


def names_time(name: str) -> bool:
    """Such as "t", "Time (ms)" or "gps_time", but not "time_data" or "X097_DE_time"."""
    words = words_in(name.partition(" - ")[0])  # LabVIEW puts the plot's name after a dash
    rest = [word for word in words if word not in _UNITS and word != "in"]
    return bool(_TIME_WORD.fullmatch("".join(rest))) or words in (["seconds"], ["ms"])


def is_a_time_column(name: str, values: np.ndarray) -> bool:
    """A lone T may as well be a temperature, or the tangential axis, unless it runs one way."""
    if not names_time(name) or not re.match(r"t\d?\b", name.casefold()):
        return names_time(name)
    steps = np.diff(values[np.isfinite(values)].astype(np.float64))
    return bool(steps.any() and ((steps >= 0).all() or (steps <= 0).all()))


def unit_in(name: str) -> float | None:
    return next((_UNITS[word] for word in words_in(name) if word in _UNITS), None)


def is_rate(hz: float) -> bool:
    return MIN_RATE_HZ <= hz <= MAX_RATE_HZ


def tidy_rate(hz: float, doubt: float) -> float:
    """The roundest rate within this share of it, since times are written in few digits."""
    rounded = (float(f"{hz:.{digits}g}") for digits in range(2, 11))
    return next((value for value in rounded if abs(value / hz - 1) <= doubt), hz)


@dataclass(frozen=True)
class Ticks:
    """Evenly spaced times, in a unit that may not be known."""

    first: float
    step: float
    doubt: float  # as a share of the step

    @classmethod
    @np.errstate(all="ignore")
    def of(
        cls, times: Floats, numbers: np.ndarray | None = None, resolution: float | None = None
    ) -> "Ticks | None":
        """`numbers` are the times' sample numbers, where they are not all there."""
        places = np.arange(len(times)) if numbers is None else numbers
        if len(times) < 3 or not np.isfinite(times).all() or not times[-1] > times[0]:
            return None
        since, span, moves = times - times[0], float(times[-1] - times[0]), np.diff(times)
        centred = places - places.mean()
        step = np.sum(centred * since) / np.sum(centred**2)
        stray = float(np.abs(since - since.mean() - step * centred).max())
        # A coarse clock repeats each value, and so strays by half of its own resolution.
        resolution = resolution or (float(moves[moves > 0].min()) if not moves.all() else step)
        is_even = 0 < step < np.inf and stray <= 0.6 * resolution and span >= 8 * stray
        if (moves < 0).any() or not is_even:
            return None
        return cls(float(times[0]), float(step), min(max(2 * stray / span, _LEAST_DOUBT), 1e-3))

    @property
    def counts_samples(self) -> bool:
        return abs(self.step - 1) < 1e-9 and self.first.is_integer()

    def rates(self, origin: str, unit: float | None, usually_seconds: bool) -> list[StatedRate]:
        """Where the unit is in doubt there are two, between which the user must choose."""
        if unit is None and _POSIX_SECONDS[0] < self.first < _POSIX_SECONDS[1]:
            unit = 1.0
        if unit is not None:
            choices = {origin: unit}
        elif _SPREADSHEET_DAYS[0] < self.first < _SPREADSHEET_DAYS[1] and not self.counts_samples:
            choices = {
                tr("{column}, if in seconds", column=origin): 1.0,
                tr("{column}, if in a spreadsheet's days", column=origin): 86_400.0,
            }
        elif usually_seconds and 1 / self.step >= 0.999 * _SLOWEST_TAKEN_AS_SECONDS_HZ:
            choices = {tr("{column}, taken as seconds", column=origin): 1.0}
        elif self.counts_samples:
            choices = {}
        else:
            choices = {
                tr("{column}, if in seconds", column=origin): 1.0,
                tr("{column}, if in milliseconds", column=origin): 1e-3,
            }
        rates = ((1 / self.step / seconds, name) for name, seconds in choices.items())
        return [StatedRate(tidy_rate(hz, self.doubt), name) for hz, name in rates if is_rate(hz)]
