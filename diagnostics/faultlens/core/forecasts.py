"""What the charger forecasts say, and how well they did."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from faultlens.core.arrays import Floats, Integers
from faultlens.core.fleet import QUIET_DAYS, WEATHER_KINDS, Method

MAINTENANCE_FACTORS = "handling", "repair", "quality", "outage"
ENVIRONMENT_FACTORS = WEATHER_KINDS
RECENT_DAYS, PAST_DAYS = 14, 365  # over which reasons count
HANDLING_HOURS, REPAIR_HOURS = 24, 72  # from the report, to count as timely
_WEEKLY_RISK_OF_NOTE = 0.1
USUAL_VISITS, MOST_VISITS = 5, 2000


class Reason(NamedTuple):
    topic: str
    name: str  # of the event, or of a ready table's column
    fact: float  # a count, a share or a reading, as the topic has it
    weight: float  # what it adds to the log of the odds


@dataclass(frozen=True)
class Outlook:
    """One charger's forecast. An index is a factor on the odds of a fault: 1 is the usual."""

    charger: str
    site: str
    risk: float
    days_since_fault: int | None
    maintenance_index: float | None
    environment_index: float | None
    combined_index: float | None
    reasons: tuple[Reason, ...]

    @property
    def failing(self) -> bool:
        return self.days_since_fault is not None and self.days_since_fault < QUIET_DAYS


@dataclass(frozen=True)
class Forecast:
    day: int | None  # a ready table has no dates
    horizon_days: int
    method: Method
    outlooks: tuple[Outlook, ...]  # the highest risk first
    factors: tuple[str, ...]  # of the indices, that the data gave
    faults_learnt_from: int
    simulated: bool = False

    def is_at_risk(self, outlook: Outlook) -> bool:
        if self.day is None:
            return outlook.risk >= 0.5
        weeks = self.horizon_days / 7
        return outlook.risk >= 1 - math.pow(1 - _WEEKLY_RISK_OF_NOTE, weeks)

    def group(self, failing: bool) -> list[Outlook]:
        return [outlook for outlook in self.outlooks if outlook.failing == failing]


@dataclass(frozen=True)
class RiskHistory:
    """Chargers by days, up to the forecast's day. NaN before a charger's first event."""

    chargers: tuple[str, ...]
    risks: Floats


class Interval(NamedTuple):
    """With the middle 95% of the values from resampling whole chargers."""

    value: float
    low: float
    high: float


Curve = tuple[tuple[float, ...], tuple[float, ...]]


@dataclass(frozen=True)
class Score:
    """A figure is None where the rows have only one outcome."""

    method: Method
    average_precision: Interval | None
    auc: Interval | None
    quiet_auc: Interval | None
    gain: Interval | None  # in average precision, over the baseline
    accuracy: float
    calibration_error: float
    roc: Curve
    precision_recall: Curve
    calibration: Curve
    caught: tuple[float, ...]  # the share of faults, with 0, 1, 2... visits a week


@dataclass(frozen=True)
class Backtest:
    first_day: int | None
    last_day: int | None
    horizon_days: int
    rows: int
    positives: int
    chargers: int
    scores: tuple[Score, ...]  # the chosen method first
    caught_by_chance: tuple[float, ...]
    simulated: bool = False


@dataclass(frozen=True)
class Study:
    """A forecast, with how its method did on the days before."""

    forecast: Forecast
    backtest: Backtest | None = None
    history: RiskHistory | None = None


@dataclass(frozen=True)
class Timeline:
    """One charger, by day."""

    charger: str
    days: Integers
    risk: Floats
    counts: dict[str, Integers]  # faults, other_events, reported and repaired
    weather: Floats  # days by WEATHER_KINDS
