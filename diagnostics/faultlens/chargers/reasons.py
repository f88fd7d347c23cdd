"""From a model's contributions to the few facts that raised each charger's risk."""

from collections.abc import Callable, Sequence

import numpy as np

from faultlens.chargers.features import Features
from faultlens.chargers.inputs import Column
from faultlens.chargers.panel import Rows
from faultlens.core.arrays import Floats
from faultlens.core.forecasts import PAST_DAYS, RECENT_DAYS, Reason

_MOST_REASONS = 3
_LEAST_WEIGHT = 0.05  # a twentieth more on the odds
_LONGER = {"faults": "fault_history", "event": "event_history", "activity": "activity_history"}
_NEW_DAYS = 60
_FAINT_FAULT_DAYS = 0.05
Facts = Callable[[str, str], Floats]  # of a topic and name, by row; NaN where there is none to tell


def reasons(
    columns: Sequence[Column], contributions: Floats, facts: Facts
) -> list[tuple[Reason, ...]]:
    subjects = list(dict.fromkeys((column.topic, column.name) for column in columns))
    weights = np.zeros((len(contributions), len(subjects)))
    for column, own in zip(columns, contributions.T, strict=True):
        weights[:, subjects.index((column.topic, column.name))] += own
    told = np.column_stack([facts(*subject) for subject in subjects])
    weights[np.isnan(told)] = 0
    for at, (topic, name) in enumerate(subjects):
        # The same count over a longer span would tell the planner nothing new.
        if (longer := (_LONGER.get(topic, ""), name)) in subjects:
            pair = [at, subjects.index(longer)]
            is_recent = weights[:, at] >= _LEAST_WEIGHT
            kept = np.column_stack([is_recent, ~is_recent])
            weights[:, pair] = (
                kept * weights[:, pair].sum(1, keepdims=True) * ~np.isnan(told[:, pair])
            )
    strongest = np.argsort(-weights, 1, kind="stable")[:, :_MOST_REASONS]
    return [
        tuple(
            Reason(subjects[at][0], subjects[at][1], float(told[row, at]), float(weights[row, at]))
            for at in places
            if weights[row, at] >= _LEAST_WEIGHT
        )
        for row, places in enumerate(strongest.tolist())
    ]


def facts_of(features: Features, rows: Rows) -> Facts:
    """Plain counts that a planner can check against the log."""
    panel, where = features.panel, (rows.charger, rows.day)
    factors, kinds = features.factors.inputs(rows), {k.name: k.days for k in panel.kinds}
    readings = dict(zip((c.topic for c in factors.columns), factors.values.T, strict=True))
    if "outage" in readings:
        readings["outage"] = np.where(readings["outage"] >= 0.5, readings["outage"], np.nan)
    counted = {
        "faults": (panel.faults, RECENT_DAYS),
        "fault_history": (panel.faults, PAST_DAYS),
        "repeats": (features.repeats, RECENT_DAYS),
        "activity": (panel.others, RECENT_DAYS),
        "activity_history": (panel.others, PAST_DAYS),
    }

    def facts(topic: str, name: str) -> Floats:
        if topic in readings:
            return np.asarray(readings[topic])
        if name:
            span = RECENT_DAYS if topic == "event" else PAST_DAYS
            found = kinds[name].within(*where, span)
        elif topic in counted:
            tally, span = counted[topic]
            found = tally.within(*where, span)
        elif topic == "uncleared":
            found = panel.left_faulty.latest(*where)[0]
        elif topic == "new":
            found = panel.days_in_service(rows) * (panel.days_in_service(rows) <= _NEW_DAYS)
        elif topic == "site":
            found = features.factors.neighbours.fault_days(rows, 4) - _FAINT_FAULT_DAYS
        else:
            found = np.zeros(len(rows))
        return np.where(found > 0, found, np.nan)

    return facts
