"""Whether a fleet's log, faults and other tables fit together."""

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.fleet import OCPP_FAULTS, EventLog, Fleet
from faultlens.core.labels import class_key
from faultlens.core.text import listed, tr, tr_count

_MOST_NAMED = 8
_ONLY_IN_OCPP = "NoError", "Preparing", "SuspendedEV", "SuspendedEVSE", "Finishing"


def event_counts(log: EventLog) -> dict[str, int]:
    """The commonest first."""
    counts = np.bincount(log.event, minlength=len(log.event_names))
    return {log.event_names[n]: int(counts[n]) for n in np.argsort(-counts) if counts[n]}


def known_faults(log: EventLog) -> tuple[str, ...]:
    """OCPP's, if the log speaks it."""
    return OCPP_FAULTS if log.among((*OCPP_FAULTS, *_ONLY_IN_OCPP)).any() else ()


def _some(names: list[str]) -> str:
    return listed(f"“{name}”" for name in names[:_MOST_NAMED]) + "…" * (len(names) > _MOST_NAMED)


def no_faults_named(log: EventLog) -> InputError:
    return InputError(
        tr(
            "does not show which events are faults. List them in a file, one a line, and name it "
            "with --faults. The commonest events are {names}.",
            names=_some(list(event_counts(log))),
        )
    )


def check_fleet(fleet: Fleet, context: Context) -> None:
    """Say what does not fit together, since a misspelt name would otherwise pass unseen."""
    logged = set(map(class_key, fleet.log.event_names))
    absent = [name for name in fleet.faults if class_key(name) not in logged]
    if len(absent) == len(fleet.faults):
        words = tr(
            "None of the faults is in the log, so the risks are mere guesses. Its commonest events "
            "are {names}.",
            names=_some(list(event_counts(fleet.log))),
        )
        context.notice(words)
    elif fleet.faults == OCPP_FAULTS:
        present = [name for name in fleet.faults if name not in absent]
        context.notice(tr("OCPP's errors count as the faults: {names}.", names=_some(present)))
    elif absent:
        context.notice(tr("These faults are never in the log: {names}.", names=_some(absent)))
    chargers = set(map(class_key, fleet.log.charger_names))
    named = (name for part in (fleet.listed, fleet.orders) if part for name in part.charger)
    if strangers := [name for name in dict.fromkeys(named) if class_key(name) not in chargers]:
        words = tr_count(
            "{count} charger is not in the log, and has no forecast: {names}.",
            "{count} chargers are not in the log, and have no forecast: {names}.",
            len(strangers),
            names=_some(strangers),
        )
        context.notice(words)
