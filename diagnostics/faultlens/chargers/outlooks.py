"""A fleet's forecast for its last day, and the backtest of the days before."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from faultlens.chargers.features import Features
from faultlens.chargers.inputs import Column
from faultlens.chargers.panel import Panel, Rows
from faultlens.chargers.reasons import facts_of, reasons
from faultlens.chargers.rolling import Forecaster
from faultlens.chargers.scores import Truth, caught_by_chance, scores
from faultlens.chargers.tally import NEVER
from faultlens.core.arrays import Floats
from faultlens.core.fleet import Method
from faultlens.core.forecasts import Backtest, Forecast, Outlook, Reason

_WEEK_DAYS = 7


def ranked(
    names: Sequence[str],
    sites: Sequence[str],
    risks: Floats,
    since_fault: Sequence[int | None],
    indices: Floats,
    why: Sequence[tuple[Reason, ...]],
) -> tuple[Outlook, ...]:
    found = []
    for name, site, risk, since, own, told in zip(
        names, sites, risks.tolist(), since_fault, indices.tolist(), why, strict=True
    ):
        maintenance, environment, combined = (None if math.isnan(i) else i for i in own)
        found.append(Outlook(name, site, risk, since, maintenance, environment, combined, told))
    return tuple(sorted(found, key=lambda outlook: (-outlook.risk, outlook.charger)))


def forecast(forecaster: Forecaster) -> Forecast:
    features: Features = forecaster.features
    panel = features.panel
    rows = panel.rows(panel.last_day, panel.last_day)
    if forecaster.method == "recent":
        columns: Sequence[Column] = (Column("faults"),)
        contributions: Floats = np.ones((len(rows), 1))
    else:
        inputs = forecaster.inputs(rows)
        columns, contributions = inputs.columns, forecaster.learnt.contributions(inputs)
    since = panel.faults.days_since(rows.charger, rows.day).tolist()
    factors = features.factors.inputs(rows)
    outlooks = ranked(
        panel.names,
        features.factors.site_names,
        forecaster.risks(rows),
        [None if days == NEVER else days for days in since],
        forecaster.indices(factors),
        reasons(columns, contributions, facts_of(features, rows)),
    )
    known = zip(factors.columns, map(np.any, np.isfinite(factors.values).T), strict=True)
    return Forecast(
        panel.last_day,
        forecaster.horizon_days,
        forecaster.method,
        outlooks,
        tuple(
            c.topic for c, is_known in known if is_known and c.topic in forecaster.indices.effects
        ),
        int((panel.faults.days <= forecaster.origin).sum()),
        panel.fleet.log.simulated,
    )


def backtest(
    panel: Panel, rows: Rows, risks: Mapping[Method, Floats], horizon_days: int
) -> Backtest | None:
    """On the rows whose whole horizon the log covers, if there are any."""
    if not (settled := rows.day + horizon_days <= panel.last_day).any():
        return None
    rows = rows[settled]
    week = panel.faults.within(rows.charger, rows.day + _WEEK_DAYS, _WEEK_DAYS)
    truth = Truth(
        rows.charger,
        panel.fails(rows, horizon_days),
        panel.is_quiet(rows),
        rows.day,
        week * (rows.day + _WEEK_DAYS <= panel.last_day),
    )
    return Backtest(
        int(rows.day.min()),
        int(rows.day.max()),
        horizon_days,
        len(rows),
        int(truth.failed.sum()),
        len(np.unique(rows.charger)),
        scores({method: own[settled] for method, own in risks.items()}, truth),
        caught_by_chance(truth),
        panel.fleet.log.simulated,
    )
