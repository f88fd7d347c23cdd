"""Fleets in the workspace: finding one, forecasting it, and looking at it."""

from dataclasses import dataclass, field
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.fleet import Fleet, ReadyTable
from faultlens.core.forecasts import Study
from faultlens.core.text import listed, tr
from faultlens.jobs.chargers import checks, forecasting
from faultlens.store.workspace import fleets, journal
from faultlens.store.workspace.database import FILE, Workspace
from faultlens.store.workspace.fleets import Import, KeptFleet


@dataclass(frozen=True)
class Address:
    folder: Path
    name: str = ""  # by default, the only fleet


@dataclass(frozen=True)
class KeptForecastSpec:
    address: Address
    plan: forecasting.Plan = field(default_factory=forecasting.Plan)
    outputs: forecasting.Outputs = field(default_factory=forecasting.Outputs)


@dataclass(frozen=True)
class FleetView:
    kept: KeptFleet
    data: Fleet | ReadyTable | None
    study: Study | None
    imports: tuple[Import, ...]
    events: dict[str, int]  # how often each is logged


def only_one(choices: list[KeptFleet]) -> KeptFleet | None:
    if len(choices) > 1:
        names = listed(own.name for own in choices)
        raise InputError(tr("Say which fleet, with --fleet. There are: {names}", names=names))
    return choices[0] if choices else None


def fleet_named(workspace: Workspace, name: str) -> KeptFleet:
    every = fleets.all_fleets(workspace)
    real = [own for own in every if not own.simulated]
    if kept := fleets.named(workspace, name) if name else only_one(real or every):
        return kept
    raise InputError(
        tr(
            "{folder}: has no such fleet. It has: {names}",
            folder=workspace.folder,
            names=listed(own.name for own in every) or tr("none"),
        )
    )


def forecast_kept(spec: KeptForecastSpec, context: Context) -> Study:
    forecasting.check_plan(spec.plan)
    spec.outputs.check([])
    with Workspace(spec.address.folder) as workspace:
        with workspace.transaction(writes=False):
            data = fleets.contents(workspace, kept := fleet_named(workspace, spec.address.name))
        with naming(kept.name):
            if data is None:
                raise InputError(tr("has no alarm log yet. Import one."))
            if isinstance(data, Fleet):
                if not data.faults:
                    raise checks.no_faults_named(data.log)
                checks.check_fleet(data, context)
            found = forecasting.study(data, spec.plan, context.part(0, 0.95))
        fleets.keep_study(workspace, kept, found)
    forecasting.write_outputs((found, spec.outputs), context.part(0.95, 1))
    return found


def refresh_forecast(spec: KeptForecastSpec, context: Context) -> None:
    """For a child process, whose result is read from the workspace."""
    forecast_kept(spec, context)


def view_fleet(address: Address, context: Context) -> FleetView:
    with Workspace(address.folder) as workspace, workspace.transaction(writes=False):
        data = fleets.contents(workspace, kept := fleet_named(workspace, address.name))
        return FleetView(
            kept,
            data,
            fleets.latest_study(workspace, kept),
            tuple(fleets.imports(workspace, kept.id)),
            checks.event_counts(data.log) if isinstance(data, Fleet) else {},
        )


def list_fleets(folder: Path, context: Context) -> list[KeptFleet]:
    if not (folder / FILE).exists():
        return []
    with Workspace(folder) as workspace:
        return fleets.all_fleets(workspace)


def list_imports(address: Address) -> list[Import]:
    with Workspace(address.folder) as workspace:
        return fleets.imports(workspace, fleet_named(workspace, address.name).id)


def remove_fleet(spec: tuple[Address, str], context: Context) -> str:
    address, who = spec
    with Workspace(address.folder) as workspace, workspace.transaction():
        fleets.remove(workspace, (kept := fleet_named(workspace, address.name)).id)
        journal.note(workspace, who, "remove chargers", None, kept.name)
    return kept.name
