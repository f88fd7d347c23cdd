"""Forecasting a fleet's last day, and backtesting the days before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.fleet import (
    DEFAULT_HORIZON_DAYS,
    DEFAULT_METHOD,
    METHODS,
    Fleet,
    Method,
    ReadyTable,
    iso_date,
)
from faultlens.core.forecasts import USUAL_VISITS, RiskHistory, Study
from faultlens.core.limits import MAX_BACKTEST_ROWS, MAX_HORIZON_DAYS
from faultlens.core.output import check_output
from faultlens.core.text import tr
from faultlens.jobs.chargers.files import FleetFiles, read_fleet

DAILY_COLUMNS = "charger", "date", "risk"
_RECENT_DAYS, _RECENT_ROWS = 365, 1_000_000


@dataclass(frozen=True)
class Plan:
    method: Method = DEFAULT_METHOD
    horizon_days: int = DEFAULT_HORIZON_DAYS
    looks_back: bool = True  # or else only the last day is forecast
    first_day: int | None = None  # by default a year before the last, or less for a large fleet
    last_scored_day: int | None = None
    compare: bool = False  # every method, and not only the baseline


@dataclass(frozen=True)
class Outputs:
    daily: Path | None = None  # a row per charger and day
    ranked: Path | None = None  # the last day's rows
    work_lists: tuple[Path, ...] = ()
    report: Path | None = None
    visits: int = USUAL_VISITS

    def check(self, inputs: list[Path]) -> None:
        if self.visits < 1:
            raise InputError(tr("--visits is {count}, and must be 1 or more.", count=self.visits))
        for path in self.work_lists:
            if path.suffix.casefold() not in (".xlsx", ".pdf", ".csv"):
                raise InputError(tr("{file}: a work list ends in .xlsx, .pdf or .csv.", file=path))
        paths = [path for path in (self.daily, self.ranked, *self.work_lists, self.report) if path]
        for place, path in enumerate(paths):
            check_output(path, inputs)
            if path.resolve() in (other.resolve() for other in paths[:place]):
                raise InputError(tr("{file}: is named for two outputs.", file=path))


@dataclass(frozen=True)
class ForecastSpec:
    files: FleetFiles
    plan: Plan = Plan()
    outputs: Outputs = Outputs()


def _study_fleet(fleet: Fleet, plan: Plan, methods: list[Method], context: Context) -> Study:
    from faultlens.chargers import outlooks
    from faultlens.chargers.features import Features
    from faultlens.chargers.panel import Panel
    from faultlens.chargers.rolling import rolling_risks

    context.progress(0, tr("Sorting the log into days"))
    panel = Panel(fleet)
    features, last = Features(panel), panel.last_day
    first = last
    if plan.looks_back:
        recent = last - min(_RECENT_DAYS, max(_RECENT_ROWS // len(panel.names), 30))
        first = max(recent if plan.first_day is None else plan.first_day, panel.first_day)
    if first > last:
        raise InputError(
            tr(
                "ends on {last}, before the backtest's first day, {first}.",
                last=iso_date(last),
                first=iso_date(first),
            )
        )
    if len(panel.names) * (last + 1 - first) > MAX_BACKTEST_ROWS:
        raise InputError(
            tr(
                "would give more than {limit:,} charger-days. Start the backtest later.",
                limit=MAX_BACKTEST_ROWS,
            )
        )
    horizon, rows = plan.horizon_days, panel.rows(first, last)
    scored_to = last if plan.last_scored_day is None else min(last, plan.last_scored_day)
    is_scored = (rows.day <= scored_to) & plan.looks_back
    others = methods[1:] if is_scored.any() else []
    share = 1 / (1 + sum(method != "recent" for method in others))
    risks, forecaster = rolling_risks(
        features, plan.method, horizon, first, last, context.part(0, share)
    )
    scored = {plan.method: risks[is_scored]}
    for step, method in enumerate(others):
        own = context.part(share, 1).step(step, len(others))
        scored[method] = rolling_risks(features, method, horizon, first, scored_to, own)[0]
    history = np.full((len(panel.names), last + 1 - first), np.nan, np.float32)
    history[rows.charger, rows.day - first] = risks
    return Study(
        outlooks.forecast(forecaster),
        outlooks.backtest(panel, rows[is_scored], scored, horizon),
        RiskHistory(panel.names, history),
    )


def study(data: Fleet | ReadyTable, plan: Plan, context: Context) -> Study:
    from threadpoolctl import threadpool_limits

    from faultlens.chargers.ready import assess

    methods = list(dict.fromkeys((plan.method, *(METHODS if plan.compare else ("recent",)))))
    # The fits are small: more threads are slower, and would make sums depend on their number.
    with threadpool_limits(1):
        if isinstance(data, Fleet):
            return _study_fleet(data, plan, methods, context)
        if plan.method == "recent":
            raise InputError(tr("has no history, which the recent-faults baseline needs."))
        return Study(*assess(data, tuple(m for m in methods if m != "recent"), context))


def check_plan(plan: Plan) -> None:
    if not 1 <= plan.horizon_days <= MAX_HORIZON_DAYS:
        raise InputError(
            tr(
                "The horizon is {days} days, and must be from 1 to {most}.",
                days=plan.horizon_days,
                most=MAX_HORIZON_DAYS,
            )
        )
    if plan.last_scored_day is not None and plan.last_scored_day < (plan.first_day or 0):
        raise InputError(tr("The backtest's last day is before its first."))


def daily_rows(found: Study) -> Iterator[tuple[str, str, float]]:
    assert found.history
    assert found.forecast.day is not None
    names, risks = found.history.chargers, found.history.risks
    dates = [iso_date(found.forecast.day - age) for age in reversed(range(risks.shape[1]))]
    for place in sorted(range(len(names)), key=names.__getitem__):
        for date, risk in zip(dates, risks[place].tolist(), strict=True):
            if risk == risk:
                yield names[place], date, float(f"{risk:.7g}")


def write_outputs(spec: tuple[Study, Outputs], context: Context) -> None:
    from faultlens.reports.chargers import files
    from faultlens.reports.table_file import write_table

    found, outputs = spec
    context.progress(0, tr("Writing the results"))
    if outputs.report:  # first, since it may be refused
        files.write_backtest_report(found, outputs.visits, outputs.report, context)
    if outputs.daily and found.history:
        write_table(outputs.daily, DAILY_COLUMNS, daily_rows(found))
    for path in filter(None, (outputs.ranked, None if found.history else outputs.daily)):
        files.write_ranking(found.forecast, path)
    for path in outputs.work_lists:
        files.write_work_list(found, outputs.visits, path, context)


def forecast_from_files(spec: ForecastSpec, context: Context) -> Study:
    check_plan(spec.plan)
    spec.outputs.check(spec.files.paths)
    data = read_fleet(spec.files, context.part(0, 0.3))
    with naming(spec.files.paths[0]):
        found = study(data, spec.plan, context.part(0.3, 0.95))
    write_outputs((found, spec.outputs), context.part(0.95, 1))
    return found
