"""A simulated fleet of chargers, with effects planted in it for the indices to find."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.fleet import ChargerList, EventLog, Fleet, Times, Weather, WorkOrders

FAULTS = "Ground failure", "Relay failure", "Lock failure"
_OTHERS = "Residual current warning", "Connection lost", "Reboot", "Fault cleared"
_RECURRENCE = np.array([0.12, 0.45, 0.03])  # of each fault, on each day until it is repaired
_DAY_S = 86_400
_CHARGERS_PER_SITE = 8


@dataclass(frozen=True)
class Effects:
    """Each is the log of the factor on the rate of new faults, per standard deviation."""

    slow_handling: float = 0.35
    slow_repair: float = 0.35
    poor_hardware: float = 0.5
    outages: float = 0.3
    wind: float = 0.0
    precipitation: float = 0.45
    heat: float = 0.3
    unexplained: float = 0.4
    warned_share: float = 0.6  # of defects, which give warnings before they fail
    faults_a_year: float = 1.2


@dataclass(frozen=True)
class SimulatedFleet:
    fleet: Fleet
    upkeep: Floats  # the planted effect of maintenance, by charger
    climate: Floats  # and of the weather, by day


def _standard(values: Floats) -> Floats:
    scaled: Floats = (values - values.mean()) / max(float(values.std()), 1e-9)
    return scaled


def _lingering(values: Floats, days: float) -> Floats:
    """What the days before each day have left behind."""
    kernel = np.append(0, 0.5 ** (np.arange(6 * int(days)) / days))
    left = np.apply_along_axis(np.convolve, 0, values - values.mean(), kernel)
    return _standard(left[: len(values)])


def _weather(days: Integers, random: np.random.Generator) -> Floats:
    summer = -np.cos(2 * np.pi * (days - 15) / 365.25)
    wind, wet, warm = _lingering(random.normal(size=(len(days), 3)), 2).T
    temperature = 12 + 9 * summer + 3.5 * warm
    fall = np.maximum(wet, 0) * random.gamma(2, 4, len(days))
    snow = np.where(temperature < 1, fall, 0)
    return np.column_stack([np.maximum(22 + 8 * wind, 0), fall, snow, temperature]).round(1)


def _moments(days: Integers | Floats, shares: Floats) -> Times:
    return ((days + shares) * _DAY_S).astype(np.int64).astype("datetime64[s]")


def simulated_fleet(
    chargers: int = 96,
    days: int = 730,
    seed: int = 0,
    effects: Effects | None = None,
    first_date: str = "2024-07-15",
) -> SimulatedFleet:
    """Defects arise, some give warnings, and each then faults again and again until repaired."""
    planted, random = effects or Effects(), np.random.default_rng(seed)
    calendar = np.datetime64(first_date, "D").astype(np.int64) + np.arange(days)
    site = np.arange(chargers) // _CHARGERS_PER_SITE
    sites = int(site[-1]) + 1
    slow_handling, slow_repair = (_standard(random.normal(size=sites))[site] for _ in range(2))
    model = random.integers(0, 4, chargers)
    quality = 60.0 + 10 * model
    upkeep = (
        planted.slow_handling * slow_handling
        + planted.slow_repair * slow_repair
        - planted.poor_hardware * _standard(quality)
    )
    weather = _weather(calendar, random)
    effect_of = zip((planted.wind, planted.precipitation, 0, planted.heat), weather.T, strict=True)
    climate = np.sum([effect * _lingering(values, 5) for effect, values in effect_of], 0)
    outages = (random.random((days, sites)) < 0.01) * random.gamma(3, 2, (days, sites)).round(1)
    shaken = planted.outages * _lingering(outages, 14)
    own = upkeep + planted.unexplained * random.normal(size=chargers)
    use = random.lognormal(0, 0.5, chargers)

    fails_on, repaired_on = np.full(chargers, -1), np.full(chargers, -1.0)
    defect = np.zeros(chargers, int)
    events: list[tuple[Integers, Times, Integers]] = []
    orders: list[tuple[Integers, Times, Times, Times, Floats]] = []

    def happens(chance: Floats | float) -> Flags:
        return random.random(chargers) < chance

    def log(where: Flags, day: int, event: Integers | int, shares: Floats) -> None:
        who = np.flatnonzero(where)
        kinds = np.broadcast_to(event, chargers)[who]
        events.append((who, _moments(np.full(len(who), day), shares[who]), kinds))

    def order(who: Integers, day: int, shares: Floats, hours: Floats) -> Floats:
        respond = shares + random.lognormal(-0.2 + 0.9 * slow_handling[who], 0.5)
        repair = respond + random.lognormal(0.7 + 0.9 * slow_repair[who], 0.5)
        today = np.full(len(who), day)
        reported, responded, repaired = (_moments(today, at) for at in (shares, respond, repair))
        orders.append((who, reported, responded, repaired, hours))
        return day + repair

    for step, day in enumerate(calendar.tolist()):
        rate = planted.faults_a_year / 365 * np.exp(own + climate[step] + shaken[step, site])
        arises = happens(rate) & (fails_on < day) & (repaired_on < day)
        wait = happens(planted.warned_share) * random.integers(2, 12, chargers)
        fails_on[arises] = day + wait[arises]
        defect[arises] = random.integers(0, len(FAULTS), arises.sum())
        at = random.random((4, chargers))
        begins, is_broken = fails_on == day, repaired_on > day + at[0]
        log(begins | (is_broken & happens(_RECURRENCE[defect])), day, defect, at[0])
        log(happens(0.015 * use + 0.5 * (fails_on > day)), day, len(FAULTS), at[1])
        log(happens(0.06 * use), day, len(FAULTS) + 1, at[2])
        log(happens(0.03) | (outages[step, site] > 0) | (step == 0), day, len(FAULTS) + 2, at[3])
        who = np.flatnonzero(begins)
        repaired_on[who] = order(who, day, at[0, who], np.zeros(len(who)))
        log(repaired_on.astype(int) == day, day, len(FAULTS) + 3, repaired_on % 1)
        who = np.flatnonzero(outages[step]) * _CHARGERS_PER_SITE
        order(who, day, at[3, who], outages[step, site[who]])

    names = np.array([f"SIM-{s + 1:02}-{c % 8 + 1}" for c, s in enumerate(site)], object)
    who, time, event = map(np.concatenate, zip(*events, strict=True))
    ordered, reported, responded, repaired, hours = map(np.concatenate, zip(*orders, strict=True))
    end = np.datetime64(int(calendar[-1]) + 1, "D")
    for times in (responded, repaired):
        times[times >= end] = np.datetime64("NaT")
    fleet = Fleet(
        EventLog(tuple(names), FAULTS + _OTHERS, who, time, event, simulated=True).distinct(),
        FAULTS,
        Weather(np.full(days, "", object), calendar, weather, np.ones(days, int)),
        WorkOrders(names[ordered], reported, responded, repaired, hours),
        ChargerList(
            names,
            np.array([f"SIM-{s + 1:02}" for s in site], object),
            np.array([f"SIM-{'DCBA'[m]}" for m in model], object),
            quality,
        ),
    )
    return SimulatedFleet(fleet, upkeep, climate)
