"""Fleets of chargers on the Overview."""

from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.text import tr
from faultlens.jobs.chargers.kept import list_fleets
from faultlens.jobs.workspace.standing import Standing
from faultlens.reports.chargers.wording import fleet_state
from faultlens.reports.event_wording import provenance
from faultlens.store.workspace.fleets import KeptFleet


def _grade(fleet: KeptFleet) -> str:
    if fleet.failing or fleet.at_risk:
        return "attention"
    return "well" if fleet.is_current else "idle"


def charger_standings(folder: Path, context: Context) -> list[Standing]:
    """A line for each fleet, whose page ranks its chargers."""
    return [
        Standing(
            "chargers",
            fleet.id,
            fleet.name,
            _grade(fleet),
            fleet_state(fleet),
            f"{tr('Charger logs')} {provenance(fleet.simulated, False)}".strip(),
            None if fleet.day is None else 86_400.0 * fleet.day,
        )
        for fleet in list_fleets(folder, context)
    ]
