"""Every method's answer for each sample, and the one diagnosis."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.gas_limits import GasLimits
from faultlens.core.gases import CLASSES, GASES, KEY_GASES, Opinions, Samples
from faultlens.dga import duval, ratios
from faultlens.dga.model import GasModel
from faultlens.dga.status import Status, doernenburg_applies, status_of

VOTERS = "duval_triangle_1", "duval_pentagon_1", "iec_60599", "rogers", "doernenburg", "dlt_722"
_FITS = {  # the zones that bear out each diagnosis
    "NF": ("NF", "S"),
    "PD": ("PD",),
    "D1": ("D1", "D1/D2", "DT"),
    "D2": ("D2", "D1/D2", "DT"),
    "DT": ("DT",),
    "T12": ("T1", "T2", "T"),
    "T3": ("T3", "T"),
}
_GRAVITY = "", "NF", "PD", "T12", "D1", "DT", "T3", "D2"
_KEY = slice(len(KEY_GASES))
_TRACE = 1.0  # µL/L: below it, a rise of acetylene is within a laboratory's scatter


def _of_rows(part: Any, rows: Integers) -> Any:
    if isinstance(part, np.ndarray | Samples):
        return part[rows]
    if isinstance(part, Mapping):
        return {key: _of_rows(own, rows) for key, own in part.items()}
    if isinstance(part, str):
        return part
    return type(part)(*(_of_rows(getattr(part, own.name), rows) for own in fields(part)))


@dataclass(frozen=True)
class Assessment:
    samples: Samples
    model_name: str
    status: Status
    ieee_status: Integers  # 0 where no fault gas was measured
    is_abnormal: Flags  # in the key gases, so that the rules' zones apply
    zones: Mapping[str, np.ndarray]  # by method, also at normal levels
    pentagon_points: Floats
    dlt_codes: Integers
    opinions: Opinions  # NaN and -1 where a key gas was not measured
    diagnoses: np.ndarray
    agreeing: Integers  # of the rule methods that answer
    answering: Integers
    co2_over_co: Floats
    hints_at_paper: Flags
    hints_at_tap_changer: Flags
    resample_days: Integers

    def __getitem__(self, rows: Integers) -> "Assessment":
        chosen: Assessment = _of_rows(self, rows)
        return chosen

    def fits(self, method: str, row: int) -> bool:
        return self.zones[method][row] in _FITS.get(self.diagnoses[row], ())

    @cached_property
    def resample_by(self) -> np.ndarray:
        due = self.samples.times.astype("datetime64[D]") + self.resample_days
        return np.where(self.ieee_status > 0, due, np.datetime64("NaT")).astype("datetime64[s]")

    @cached_property
    def agreement(self) -> np.ndarray:
        """At normal levels the rules are taken to say "no fault"."""
        is_normal = self.diagnoses == "NF"
        found = {
            "": (self.opinions.diagnoses < 0) | (self.is_abnormal & (self.answering == 0)),
            "yes": np.where(self.is_abnormal, self.agreeing == self.answering, is_normal),
            "mostly": self.is_abnormal & (2 * self.agreeing > self.answering),
        }
        return np.select(list(found.values()), list(found), "no")

    def worst_first(self) -> Integers:
        """The sample by which each transformer stands.

        It is the latest, unless the latest with a diagnosis, or one with no date, is worse.
        """
        order, owners = self.samples.in_order(), self.samples.owners
        order = order[self.ieee_status[order] > 0]
        ends = (
            own[np.diff(owners[own], append=-1) != 0]
            for own in (order, order[self.diagnoses[order] != ""])
        )
        rows = np.concatenate([*ends, order[np.isnat(self.samples.times[order])]])
        gravity = np.select(
            [self.diagnoses[rows] == code for code in _GRAVITY], range(len(_GRAVITY))
        )
        action = self.status.action
        excess = np.nan_to_num(ratios.ratio(action.values[rows], action.limits[rows])).max(1)
        rows = rows[np.lexsort((-excess, -gravity, -self.ieee_status[rows]))]
        return np.asarray(rows[np.sort(np.unique(owners[rows], return_index=True)[1])])


def _zones(gases: Floats, points: Floats, applies: Flags) -> dict[str, np.ndarray]:
    first = duval.TRIANGLES[1].zones(gases)

    def after(number: int, *zones: str) -> np.ndarray:
        return np.where(np.isin(first, zones), duval.TRIANGLES[number].zones(gases), "")

    return {
        "duval_triangle_1": first,
        "duval_triangle_4": after(4, "PD", "T1", "T2"),
        "duval_triangle_5": after(5, "T2", "T3"),
        "duval_pentagon_1": duval.pentagon_zones(points, 1),
        "duval_pentagon_2": duval.pentagon_zones(points, 2),
        "iec_60599": ratios.iec_60599(gases),
        "rogers": ratios.rogers(gases),
        "doernenburg": np.where(applies, ratios.doernenburg(gases), ""),
        "dlt_722": ratios.dlt_722(gases),
    }


def _opinions(gases: Floats, model: GasModel) -> Opinions:
    count, is_whole = len(gases), ~np.isnan(gases).any(1)
    shape = count, len(CLASSES)
    found = Opinions(
        np.full(shape, np.nan), np.full(count, -1), np.zeros(shape, bool), np.zeros(count, bool)
    )
    if is_whole.any():
        for name, values in vars(model.judge(gases[is_whole])).items():
            getattr(found, name)[is_whole] = values
    return found


def _diagnoses(
    opinions: Opinions, status: Status, is_abnormal: Flags, triangle: np.ndarray
) -> np.ndarray:
    """The model's, which sees one sample and no limits.

    At normal levels "no fault" need only be its likeliest answer, and gases that keep rising
    overrule it.
    """
    is_rising = (status.rates.is_over() & (status.watch.values >= _TRACE))[:, _KEY].any(1)
    likeliest_fault = 1 + np.nan_to_num(opinions.probabilities[:, 1:]).argmax(1)
    is_healthy = ~is_abnormal & (opinions.probabilities[:, 0] >= opinions.probabilities.max(1))
    overruled = [is_healthy, is_rising & (opinions.diagnoses == 0)]
    places = np.select(overruled, [0, likeliest_fault], opinions.diagnoses)
    judged = np.flatnonzero(places >= 0)
    opinions.plausible[judged, places[judged]] = True
    by_triangle = np.where(np.isin(triangle, ("T1", "T2")), "T12", triangle)
    return np.where(places >= 0, np.array(CLASSES)[places], np.where(is_abnormal, by_triangle, ""))


def _resample_days(
    ieee: Integers, status: Status, diagnoses: np.ndarray, limits: GasLimits
) -> Integers:
    days = limits.resample_days
    choices = (
        ((ieee == 3) & np.isin(diagnoses, ("D1", "D2", "DT")), days.status_3_with_arcing),
        (ieee == 3, days.status_3),
        (status.changes.is_over().any(1), days.to_confirm),
        ((ieee == 2) | (diagnoses != "NF"), days.status_2),
    )
    return np.select([own for own, _ in choices], [own for _, own in choices], days.status_1)


def assess(samples: Samples, model: GasModel, limits: GasLimits) -> Assessment:
    gases, level = samples.gases[:, _KEY], dict(zip(GASES, samples.gases.T, strict=True))
    status = status_of(samples, limits, np.datetime64(datetime.now(), "s"))
    by_gas = status.by_gas()
    ieee, is_abnormal = by_gas.max(1), by_gas[:, _KEY].max(1) > 1
    points = duval.pentagon_points(gases)
    zones = _zones(gases, points, doernenburg_applies(samples.gases, limits))
    opinions = _opinions(gases, model)
    diagnoses = _diagnoses(opinions, status, is_abnormal, zones["duval_triangle_1"])
    agreeing = np.zeros(len(samples), np.int8)
    for code, fitting in _FITS.items():
        own = diagnoses == code
        agreeing[own] = np.sum([np.isin(zones[method][own], fitting) for method in VOTERS], 0)
    carbon, hints = ratios.ratio(level["CO2"], level["CO"]), limits.hints
    leaks = ratios.ratio(level["C2H2"], level["H2"]) > hints.tap_changer_above_c2h2_over_h2
    return Assessment(
        samples,
        model.card.name,
        status,
        ieee,
        is_abnormal,
        zones,
        points,
        ratios.dlt_codes(gases),
        opinions,
        diagnoses,
        agreeing,
        np.sum([zones[method] != "" for method in VOTERS], 0),
        carbon,
        (carbon < hints.paper_below_co2_over_co) & (ieee > 1),
        leaks & is_abnormal,
        _resample_days(ieee, status, diagnoses, limits),
    )
