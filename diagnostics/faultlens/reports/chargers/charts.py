"""A backtest's curves, and one charger's timeline."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from faultlens.core.arrays import Floats, Integers
from faultlens.core.examples import class_key
from faultlens.core.fleet import WEATHER_KINDS, Fleet, Times, day_numbers, iso_date
from faultlens.core.forecasts import Backtest, Curve, Score, Study
from faultlens.core.text import tr
from faultlens.reports.chargers.wording import factor_name, method_name
from faultlens.reports.figures import PERCENT_TICKS, Axis, Chart, Series, Ticks


def _percent(name: str) -> Axis:
    return Axis(name, 0, 100, PERCENT_TICKS)


def _round_ticks(low: float, high: float, most: int = 4) -> Ticks:
    steps = (m * 10.0**power for power in range(-3, 12) for m in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= most)
    places = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0
    return [(at, f"{at:g}") for at in places.tolist()]


def backtest_charts(backtest: Backtest) -> list[Chart]:
    def lines(curve: Callable[[Score], Curve]) -> list[Series]:
        return [
            Series(method_name(score.method), "line", *100 * np.array(curve(score), float))
            for score in backtest.scores
        ]

    def guide(name: str, x: ArrayLike = (0, 100), y: ArrayLike = (0, 100)) -> Series:
        return Series(name, "dashed", np.array(x, float), np.array(y, float), plain=True)

    most = max(1, min(len(backtest.scores[0].caught) - 1, max(20, backtest.chargers // 4)))
    visits = [
        Series(
            method_name(score.method),
            "line",
            np.arange(len(caught := score.caught[: most + 1]), dtype=float),
            100 * np.array(caught),
        )
        for score in backtest.scores
    ]
    chance = np.array(backtest.caught_by_chance[: most + 1])
    caught_name = tr("Faults caught")
    return [
        Chart(
            tr("What visits catch"),
            Axis(tr("Visits a week"), 0, most, _round_ticks(0, max(most, 4), 6)),
            _percent(caught_name),
            [*visits, guide(tr("By chance"), np.arange(len(chance)), 100 * chance)],
        ),
        Chart(
            tr("Calibration"),
            _percent(tr("Risk given")),
            _percent(tr("Faults that followed")),
            [*lines(lambda score: score.calibration), guide(tr("Exact"))],
        ),
        Chart(
            tr("ROC"),
            _percent(tr("False alarms")),
            _percent(caught_name),
            [*lines(lambda score: score.roc), guide(tr("By chance"))],
        ),
        Chart(
            tr("Precision and recall"),
            _percent(caught_name),
            _percent(tr("Warnings that were right")),
            lines(lambda score: score.precision_recall),
        ),
    ]


@dataclass(frozen=True)
class Timeline:
    """One charger, by day."""

    charger: str
    days: Integers
    risk: Floats
    counts: dict[str, Integers]  # faults, other_events, reported and repaired
    weather: Floats  # days by WEATHER_KINDS


def timeline(fleet: Fleet, study: Study | None, charger: str, span_days: int) -> Timeline:
    log, name = fleet.log, class_key(charger)
    own = log.kept(np.array([class_key(n) == name for n in log.charger_names])[log.charger])
    last = int(day_numbers(log.time.max(keepdims=True))[0])
    days = np.arange(max(last + 1 - span_days, day_numbers(own.time).min(initial=last)), last + 1)

    def placed(when: Integers, values: Floats) -> Floats:
        found, inside = np.full((len(days), *values.shape[1:]), np.nan), np.isin(when, days)
        found[when[inside] - days[0]] = values[inside]
        return found

    def counted(times: Times) -> Integers:
        when = day_numbers(times)
        return np.bincount(when[np.isin(when, days)] - days[0], minlength=len(days))

    def among(names: np.ndarray, wanted: str) -> np.ndarray:
        return np.array([class_key(n) == wanted for n in names], bool)

    is_fault = log.among(fleet.faults)[own.event]
    counts = {"faults": counted(own.time[is_fault]), "other_events": counted(own.time[~is_fault])}
    if orders := fleet.orders:
        rows = among(orders.charger, name)
        counts |= {key: counted(getattr(orders, key)[rows]) for key in ("reported", "repaired")}
    risk, weather = np.full(len(days), np.nan), np.full((len(days), len(WEATHER_KINDS)), np.nan)
    if study and study.history and study.forecast.day is not None:
        for risks in study.history.risks[among(np.array(study.history.chargers, object), name)]:
            risk = placed(study.forecast.day - np.arange(len(risks))[::-1], risks)
    if given := fleet.weather:
        sites = fleet.listed.site if fleet.listed else np.zeros(0, object)
        mine = sites[among(fleet.listed.charger, name)] if fleet.listed else sites
        stations = set(map(class_key, given.site))
        lone = stations - set(map(class_key, sites)) if len(stations) == 1 else set()
        for site in ("", *lone, *map(class_key, mine)):
            rows = among(given.site, site)
            found = placed(given.day[rows], given.values[rows])
            weather = np.where(np.isnan(found), weather, found)
    return Timeline(charger, days, risk, counts, weather)


def _known(line: Timeline, name: str, values: Floats) -> Series:
    known = np.isfinite(values)
    return Series(
        name, "line" if known.sum() > 1 else "dots", line.days[known] * 1.0, values[known], True
    )


def timeline_charts(line: Timeline, weather_kinds: tuple[str, ...]) -> list[Chart]:
    """The risk, the events, and each kind of weather that is known."""
    first, last = int(line.days[0]), int(line.days[-1])
    places = np.unique(np.linspace(first, last, 9)[1::2].astype(int)).tolist()
    across = Axis(tr("Date"), first, max(last, first + 1), [(at, iso_date(at)) for at in places])
    top = next(t for t in (10, 20, 50, 100) if not (100 * line.risk > t).any())
    upright = Axis(tr("Risk"), 0, top, [(at, f"{at:g}%") for at in (0, top / 2, top)])
    charts = [Chart(tr("Risk"), across, upright, [_known(line, tr("Risk"), 100 * line.risk)])]
    titles = {
        "faults": tr("Fault"),
        "other_events": tr("Other event"),
        "reported": tr("Work order"),
        "repaired": tr("Repair"),
    }
    lanes = [
        Series(
            titles[key],
            "dots",
            line.days[own > 0] * 1.0,
            np.full((own > 0).sum(), -float(level)),
            plain=key != "faults",
        )
        for level, (key, own) in enumerate(line.counts.items())
    ]
    ticks = [(-float(level), lane.name) for level, lane in enumerate(lanes)]
    charts.append(Chart(tr("Events"), across, Axis("", 0.5 - len(lanes), 0.5, ticks), lanes))
    for kind in weather_kinds:
        series = _known(line, factor_name(kind), line.weather[:, WEATHER_KINDS.index(kind)])
        if len(series.y):
            low, high = float(series.y.min()), max(float(series.y.max()), float(series.y.min()) + 1)
            upright = Axis(factor_name(kind), low, high, _round_ticks(low, high))
            charts.append(Chart(factor_name(kind), across, upright, [series]))
    return charts
