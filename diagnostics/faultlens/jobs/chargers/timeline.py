"""Looking at one charger of a fleet in the workspace."""

from dataclasses import dataclass
from pathlib import Path

from faultlens.chargers.timeline import timeline
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.fleet import Fleet
from faultlens.core.forecasts import Timeline
from faultlens.core.labels import class_key
from faultlens.core.text import tr
from faultlens.jobs.chargers.kept import FleetView
from faultlens.reports.chargers.files import write_timeline


@dataclass(frozen=True)
class TimelineSpec:
    view: FleetView
    charger: str
    span_days: int = 365
    out: Path | None = None


def charger_timeline(spec: TimelineSpec, context: Context) -> Timeline:
    fleet, wanted = spec.view.data, class_key(spec.charger)
    if not isinstance(fleet, Fleet) or wanted not in map(class_key, fleet.log.charger_names):
        raise InputError(
            tr("“{fleet}” has no log of “{name}”.", fleet=spec.view.kept.name, name=spec.charger)
        )
    line = timeline(fleet, spec.view.study, spec.charger, max(spec.span_days, 1))
    if spec.out:
        write_timeline(line, fleet.log.simulated, spec.out, context)
    return line
