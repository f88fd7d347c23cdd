"""What is known of a fleet of chargers. Times are the site's own clock, and NaT where unknown."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.labels import class_key

Times = NDArray[np.datetime64]
Names = NDArray[np.object_]
Method = Literal["hazard", "recent", "xgboost", "dbm"]
METHODS: tuple[Method, ...] = ("hazard", "recent", "xgboost", "dbm")
DEFAULT_METHOD: Method = "hazard"
DEFAULT_HORIZON_DAYS = 7
QUIET_DAYS = 30  # with no fault, for a charger to count as quiet
LEVEL_MARK = " = "  # in the name of a ready table's input that stands for one word of a column
WEATHER_KINDS = "wind", "precipitation", "snow", "temperature"
# The error codes of OCPP 1.6, less NoError; and the status that goes with them.
OCPP_FAULTS = (
    "ConnectorLockFailure",
    "EVCommunicationError",
    "GroundFailure",
    "HighTemperature",
    "InternalError",
    "LocalListConflict",
    "OtherError",
    "OverCurrentFailure",
    "OverVoltage",
    "PowerMeterFailure",
    "PowerSwitchFailure",
    "ReaderFailure",
    "ResetFailure",
    "UnderVoltage",
    "WeakSignal",
    "Faulted",
)


def day_numbers(times: Times) -> Integers:
    """Days since 1970, which is how the forecasts count them."""
    return times.astype("datetime64[D]").astype(np.int64)


def iso_date(day: int) -> str:
    return str(np.datetime64(int(day), "D"))


@dataclass(frozen=True)
class EventLog:
    charger_names: tuple[str, ...]
    event_names: tuple[str, ...]
    charger: Integers  # a place in charger_names
    time: Times
    event: Integers  # a place in event_names
    simulated: bool = False
    charger_sites: tuple[str, ...] = ()  # beside charger_names, if the log says

    def kept(self, rows: Flags | Integers) -> "EventLog":
        return replace(
            self, charger=self.charger[rows], time=self.time[rows], event=self.event[rows]
        )

    def distinct(self) -> "EventLog":
        """By charger and time, with one row for each event of each second."""
        moments = self.charger.astype(np.int64) * 2**34 + self.time.astype(np.int64)
        order = np.argsort(moments)
        moments.sort()
        is_new = np.append(True, moments[1:] != moments[:-1])[: len(order)]
        # Few rows share their second, so only those are sorted by event too.
        shared = np.flatnonzero(~is_new | np.roll(~is_new, -1))
        order[shared] = order[shared][np.lexsort((self.event[order[shared]], moments[shared]))]
        is_new[shared[1:]] |= np.diff(self.event[order[shared]]) != 0
        return self.kept(order[is_new])

    def among(self, names: Iterable[str]) -> Flags:
        """For each of `event_names`, whether it is one of these."""
        wanted = set(map(class_key, names))
        return np.array([class_key(name) in wanted for name in self.event_names], bool)


@dataclass(frozen=True)
class Weather:
    """A row per site and day. An empty site stands for every site."""

    site: Names
    day: Integers
    values: Floats  # rows by WEATHER_KINDS; NaN where not measured
    readings: Integers  # that each day was made from


@dataclass(frozen=True)
class WorkOrders:
    charger: Names
    reported: Times
    responded: Times
    repaired: Times
    outage_hours: Floats  # without power in the charger's area


@dataclass(frozen=True)
class ChargerList:
    charger: Names
    site: Names
    model: Names
    quality: Floats  # of the hardware: higher is better, on any scale


@dataclass(frozen=True)
class Fleet:
    log: EventLog
    faults: tuple[str, ...]
    weather: Weather | None = None
    orders: WorkOrders | None = None
    listed: ChargerList | None = None


@dataclass(frozen=True)
class ReadyTable:
    """A row per charger with its failure label, as in the paper."""

    chargers: tuple[str, ...]
    columns: tuple[str, ...]
    factors: tuple[str, ...]  # by column: the factor of an index that it holds, or empty
    values: Floats
    failed: Floats  # 1, 0, or NaN for a charger to be forecast
