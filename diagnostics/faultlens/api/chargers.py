"""Chargers, from their alarm log."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from faultlens.api.inputs import File, Table, path_or_none, table_of
from faultlens.api.results import Findings, table_of_rows
from faultlens.api.running import job_context
from faultlens.core.errors import require_one_of
from faultlens.core.fleet import DEFAULT_HORIZON_DAYS, DEFAULT_METHOD, METHODS, Method, day_numbers
from faultlens.core.forecasts import USUAL_VISITS, Score, Study

if TYPE_CHECKING:
    from pandas import DataFrame

    from faultlens.io.charger_headers import Part
    from faultlens.jobs.chargers.forecasting import Plan

_INTERVALS = "average_precision", "gain", "auc", "quiet_auc"
_SCORE_COLUMNS = (
    "method",
    *(f"{name}{end}" for name in _INTERVALS for end in ("", "_low", "_high")),
    "accuracy",
    "calibration_error",
)


@dataclass(frozen=True, repr=False, eq=False)
class Backtest(Findings):
    """`table` scores each method, and `daily` holds each charger's risk on each day."""

    daily: "DataFrame"


def _study(
    tables: "tuple[Table | None, ...]", faults: File | None, time_zone: str, plan: "Plan"
) -> Study:
    from faultlens.jobs.chargers.files import FleetFiles
    from faultlens.jobs.chargers.forecasting import ForecastSpec, forecast_from_files

    require_one_of("method", plan.method, METHODS)
    parts: tuple[Part, ...] = "log", "weather", "orders", "listed"
    pairs = zip(parts, tables, strict=True)
    given = tuple((part, table_of(own)) for part, own in pairs if own is not None)
    spec = ForecastSpec(FleetFiles(given, path_or_none(faults), time_zone), plan)
    return forecast_from_files(spec, job_context())


def forecast_chargers(
    events: Table,
    *,
    faults: File | None = None,
    weather: "Table | None" = None,
    maintenance: "Table | None" = None,
    chargers: "Table | None" = None,
    time_zone: str = "",
    method: Method = DEFAULT_METHOD,
    horizon_days: int = DEFAULT_HORIZON_DAYS,
) -> "DataFrame":
    """A row for each charger, the riskiest first. `faults` lists the events that are faults."""
    from faultlens.jobs.chargers.forecasting import Plan
    from faultlens.reports.chargers.files import RANKING_COLUMNS, ranking_row

    plan = Plan(method, horizon_days, looks_back=False)
    found = _study((events, weather, maintenance, chargers), faults, time_zone, plan).forecast
    return table_of_rows(RANKING_COLUMNS, (ranking_row(own, found) for own in found.outlooks))


def _score_row(score: Score) -> list[object]:
    bounds = (end for name in _INTERVALS for end in getattr(score, name) or (None,) * 3)
    return [score.method, *bounds, score.accuracy, score.calibration_error]


def _day_number(day: date | None) -> int | None:
    return None if day is None else int(day_numbers(np.array(day, "datetime64")))


def backtest_chargers(
    events: Table,
    *,
    faults: File | None = None,
    weather: "Table | None" = None,
    maintenance: "Table | None" = None,
    chargers: "Table | None" = None,
    time_zone: str = "",
    method: Method = DEFAULT_METHOD,
    horizon_days: int = DEFAULT_HORIZON_DAYS,
    first_day: date | None = None,
    last_day: date | None = None,
    compare: bool = False,
    visits: int = USUAL_VISITS,
) -> Backtest:
    """Forecast each past day from its own past, and score that. `compare` scores every method."""
    from faultlens.jobs.chargers.forecasting import DAILY_COLUMNS, Outputs, Plan, daily_rows
    from faultlens.reports.chargers import wording

    Outputs(visits=visits).check([])
    plan = Plan(method, horizon_days, True, _day_number(first_day), _day_number(last_day), compare)
    study = _study((events, weather, maintenance, chargers), faults, time_zone, plan)
    found = study.backtest
    lines = [wording.backtest_span(found), wording.score_table(found).as_text()] if found else []
    return Backtest(
        "\n".join([*lines, wording.visits_sentence(found, visits)]),
        table_of_rows(_SCORE_COLUMNS, map(_score_row, found.scores if found else ())),
        table_of_rows(DAILY_COLUMNS, daily_rows(study) if study.history else ()),
    )
