"""One charger's alarms, repairs, weather and risk, by day."""

from collections.abc import Iterable

import numpy as np

from faultlens.chargers.sites import SiteWeather, sites_of
from faultlens.core.arrays import Flags, Integers
from faultlens.core.fleet import WEATHER_KINDS, Fleet, Times, day_numbers
from faultlens.core.forecasts import Study, Timeline
from faultlens.core.labels import class_key


def timeline(fleet: Fleet, study: Study | None, charger: str, span_days: int) -> Timeline:
    def is_it(names: Iterable[str]) -> Flags:
        wanted = class_key(charger)
        return np.array([class_key(name) == wanted for name in names], bool)

    log = fleet.log
    own = log.kept(is_it(log.charger_names)[log.charger])
    last = int(day_numbers(log.time.max(keepdims=True))[0])
    days = np.arange(max(last + 1 - span_days, day_numbers(own.time).min(initial=last)), last + 1)

    def counted(times: Times) -> Integers:
        when = day_numbers(times)
        return np.bincount(when[np.isin(when, days)] - days[0], minlength=len(days))

    is_fault = log.among(fleet.faults)[own.event]
    counts = {"faults": counted(own.time[is_fault]), "other_events": counted(own.time[~is_fault])}
    if orders := fleet.orders:
        rows = is_it(orders.charger)
        counts |= {key: counted(getattr(orders, key)[rows]) for key in ("reported", "repaired")}
    risk, weather = np.full(len(days), np.nan), np.full((len(days), len(WEATHER_KINDS)), np.nan)
    if study and study.history and study.forecast.day is not None:
        for risks in study.history.risks[is_it(study.history.chargers)]:
            when = study.forecast.day - np.arange(len(risks))[::-1]
            risk[np.isin(days, when)] = risks[np.isin(when, days)]
    if fleet.weather:
        there = SiteWeather(fleet.weather, sites_of(fleet, [charger]))
        weather = np.column_stack([there.on(kind, 0 * days, days) for kind in WEATHER_KINDS])
    return Timeline(charger, days, risk, counts, weather)
