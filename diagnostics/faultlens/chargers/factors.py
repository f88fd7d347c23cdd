"""The paper's maintenance and environment factors, as they stood on each day."""

import numpy as np

from faultlens.chargers.inputs import Column, Inputs
from faultlens.chargers.panel import Panel, Rows
from faultlens.chargers.sites import SiteWeather, sites_of
from faultlens.chargers.tally import Tally
from faultlens.core.arrays import Floats, Integers
from faultlens.core.fleet import WEATHER_KINDS, Times, day_numbers
from faultlens.core.forecasts import HANDLING_HOURS, REPAIR_HOURS
from faultlens.core.labels import class_key

_ORDERS_HALF_LIFE_DAYS = 365
_FLEET_ORDERS = 3  # the say of the fleet's rate in that of a site
_OUTAGE_HALF_LIFE_DAYS = 14
_DOUBT = 0.1  # per standard deviation


def _groups(names: list[str]) -> Integers:
    """Each charger's group is the first charger of it. With no name, it stands alone."""
    firsts: dict[str, int] = {}
    return np.array(
        [firsts.setdefault(class_key(name), at) if name else at for at, name in enumerate(names)]
    )


class Peers:
    """The days with a fault among the other chargers of a group, for each of them."""

    def __init__(self, panel: Panel, groups: Integers) -> None:
        self._panel, self._groups = panel, groups
        self._faults = Tally(groups[panel.faults.units], panel.faults.days)
        self._arrivals = Tally(groups, panel.first_days)

    def fault_days(self, rows: Rows, half_life_days: float) -> Floats:
        """NaN for a charger with no peers yet."""
        groups = self._groups[rows.charger]
        (together,) = self._faults.faded(groups, rows.day, half_life_days)
        (own,) = self._panel.faults.faded(rows.charger, rows.day, half_life_days)
        peers = self._arrivals.faded(groups, rows.day, np.inf)[0] - 1
        return np.maximum(together - own, 0) / np.where(peers > 0, peers, np.nan)


class Factors:
    def __init__(self, panel: Panel) -> None:
        self._panel, listed, count = panel, panel.fleet.listed, len(panel.names)
        models = np.full(count, "", object)
        self._quality = np.full(count, np.nan)
        if listed:
            places = panel.places_of(listed.charger)
            known = places >= 0
            models[places[known]] = listed.model[known]
            self._quality[places[known]] = listed.quality[known]
        self._is_rated = bool(listed and np.isfinite(listed.quality).any())
        self.site_names = sites_of(panel.fleet, panel.names)
        self._sites = _groups(self.site_names)
        self.neighbours = Peers(panel, self._sites)
        self.everyone = Peers(panel, np.zeros(count, int))
        self._same_model = Peers(panel, _groups(models.tolist()))
        self._timely: dict[str, list[Tally]] = {}
        self._outages: Tally | None = None
        weather = panel.fleet.weather
        self._weather = SiteWeather(weather, self.site_names) if weather else None
        self._take_orders()

    def _take_orders(self) -> None:
        if (orders := self._panel.fleet.orders) is None:
            return
        places = self._panel.places_of(orders.charger)
        reported = day_numbers(orders.reported)
        # Before its first event a charger is not known, and nor are its orders.
        known = places >= 0
        sites, arrival = self._sites[places[known]], self._panel.first_days[places[known]]

        def timely(done: Times, hours: int) -> list[Tally]:
            deadline = orders.reported[known] + np.timedelta64(hours, "h")
            in_time = done[known] <= deadline
            settled = np.maximum(day_numbers(np.where(in_time, done[known], deadline)), arrival)
            return [
                Tally(units, settled, amounts)
                for units in (sites, np.zeros_like(sites))
                for amounts in (in_time.astype(float), None)
            ]

        self._timely["handling"] = timely(orders.responded, HANDLING_HOURS)
        self._timely["repair"] = timely(orders.repaired, REPAIR_HOURS)
        # An outage's length is known once it is over.
        hours = np.nan_to_num(orders.outage_hours[known])
        ended = day_numbers(orders.reported[known] + (hours * 3600).astype("timedelta64[s]"))
        self._outages = Tally(sites, np.maximum(np.maximum(ended, reported[known]), arrival), hours)

    def _timely_share(self, topic: str, rows: Rows) -> Floats:
        own, everyone = self._sites[rows.charger], np.zeros(len(rows), int)
        met, due, all_met, all_due = (
            tally.faded(units, rows.day, _ORDERS_HALF_LIFE_DAYS)[0]
            for tally, units in zip(
                self._timely[topic], (own, own, everyone, everyone), strict=True
            )
        )
        usual = all_met / np.where(all_due > 0, all_due, np.nan)
        return (met + _FLEET_ORDERS * usual) / (due + _FLEET_ORDERS)

    def inputs(self, rows: Rows) -> Inputs:
        found = {topic: self._timely_share(topic, rows) for topic in self._timely}
        if self._is_rated:
            found["quality"] = self._quality[rows.charger]
        elif self._panel.fleet.listed:
            found["quality"] = -np.log1p(self._same_model.fault_days(rows, 365))
        if self._outages:
            sites = self._sites[rows.charger]
            (found["outage"],) = self._outages.faded(sites, rows.day, _OUTAGE_HALF_LIFE_DAYS)
        if weather := self._weather:
            found |= {kind: weather.lately(kind, rows.charger, rows.day) for kind in WEATHER_KINDS}
        return Inputs.of([(Column(t, doubt=_DOUBT), v) for t, v in found.items()], len(rows))
