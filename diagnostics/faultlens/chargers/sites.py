"""Where each charger stands, and which weather holds there."""

from collections.abc import Iterable, Sequence

import numpy as np

from faultlens.chargers.tally import Tally
from faultlens.core.arrays import Floats, Integers
from faultlens.core.fleet import WEATHER_KINDS, Fleet, Weather
from faultlens.core.labels import class_key

_HALF_LIFE_DAYS = 4
_EVERY_SITE, _ALL_STATIONS = 0, 1
_STALE_DAYS = 7


def sites_of(fleet: Fleet, chargers: Iterable[str]) -> list[str]:
    """The list's, or else the log's. Empty where neither says."""
    log, listed = fleet.log, fleet.listed
    stated = [*zip(log.charger_names, log.charger_sites, strict=False)]
    stated += zip(listed.charger, listed.site, strict=True) if listed else ()
    known = {class_key(charger): site for charger, site in stated if site}
    return [known.get(class_key(charger), "") for charger in chargers]


class SiteWeather:
    """A site's own, or else that given for every site, or else the mean of all stations.

    Chargers are places in `sites`.
    """

    def __init__(self, weather: Weather, sites: Sequence[str]) -> None:
        stations: dict[str | None, int] = {"": _EVERY_SITE, None: _ALL_STATIONS}

        def numbered(names: Iterable[str]) -> Integers:
            return np.array([stations.setdefault(class_key(n), len(stations)) for n in names], int)

        station, self._own = numbered(weather.site), numbered(sites)
        self._tallies: dict[str, tuple[Tally, Tally]] = {}
        for kind, values in zip(WEATHER_KINDS, weather.values.T, strict=True):
            known = np.isfinite(values)
            units = np.append(station[known], np.full(known.sum(), _ALL_STATIONS))
            where = units, np.tile(weather.day[known], 2)
            self._tallies[kind] = Tally(*where, np.tile(values[known], 2)), Tally(*where)

    def _stations(self, kind: str, chargers: Integers, days: Integers) -> Integers:
        chosen, counts = np.full(len(days), _ALL_STATIONS), self._tallies[kind][1]
        for stations in (np.full(len(days), _EVERY_SITE), self._own[chargers]):
            chosen = np.where(counts.days_since(stations, days) <= _STALE_DAYS, stations, chosen)
        return chosen

    def lately(self, kind: str, chargers: Integers, days: Integers) -> Floats:
        """The mean of the last few days, or NaN where the readings are stale."""
        stations, tallies = self._stations(kind, chargers, days), self._tallies[kind]
        total, count = (own.faded(stations, days, _HALF_LIFE_DAYS)[0] for own in tallies)
        is_fresh = tallies[1].days_since(stations, days) <= _STALE_DAYS
        return np.asarray(total / np.where(is_fresh, count, np.nan))

    def on(self, kind: str, chargers: Integers, days: Integers) -> Floats:
        stations = self._stations(kind, chargers, days)
        total, count = (own.on(stations, days) for own in self._tallies[kind])
        return np.asarray(total / np.where(count > 0, count, np.nan))
