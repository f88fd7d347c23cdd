"""Fleets in the workspace: importing into one, forecasting it, and looking at it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.fleet import Fleet, ReadyTable
from faultlens.core.forecasts import Study
from faultlens.core.text import tr
from faultlens.io.charger_headers import Part
from faultlens.jobs.chargers import files, forecasting
from faultlens.store.workspace import fleets, journal
from faultlens.store.workspace.database import FILE, Workspace
from faultlens.store.workspace.fleets import Import, KeptFleet


@dataclass(frozen=True)
class Address:
    folder: Path
    name: str = ""  # by default, the only fleet


@dataclass(frozen=True)
class ImportSpec:
    address: Address
    files: files.FleetFiles
    faults: tuple[str, ...] = ()  # in place of a file of them
    who: str = ""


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


def _only(choices: list[KeptFleet]) -> KeptFleet | None:
    if len(choices) > 1:
        names = ", ".join(own.name for own in choices)
        raise InputError(tr("Say which fleet, with --fleet. There are: {names}", names=names))
    return choices[0] if choices else None


def _found(workspace: Workspace, name: str) -> KeptFleet:
    every = fleets.all_fleets(workspace)
    real = [own for own in every if not own.simulated]
    if kept := fleets.named(workspace, name) if name else _only(real or every):
        return kept
    raise InputError(
        tr(
            "{folder}: has no such fleet. It has: {names}",
            folder=workspace.folder,
            names=", ".join(own.name for own in every) or tr("none"),
        )
    )


def _size(piece: Any) -> int:
    """Its rows: the length of its first array."""
    return next(len(v) for v in vars(piece).values() if not isinstance(v, tuple)) if piece else 0


def keep(spec: ImportSpec, pieces: Sequence[tuple[Part, Path, Any]]) -> tuple[str, list[Import]]:
    """All or nothing. Returns the fleet's name, and what each file added."""
    entries, marks = [], {new.simulated for part, _, new in pieces if part == "log"}
    name = spec.address.name.strip() or tr("Simulated fleet") * any(marks)
    with Workspace(spec.address.folder, create=True) as workspace, workspace.transaction():
        real = [own for own in fleets.all_fleets(workspace) if not own.simulated]
        kept = fleets.named(workspace, name) if name else _only(real)
        kept = kept or fleets.add(workspace, name or tr("Chargers"), any(marks))
        if marks - {kept.simulated}:
            raise InputError(
                tr(
                    "Simulated and real data cannot share “{name}”. Name another fleet.",
                    name=kept.name,
                )
            )
        faults, is_changed = spec.faults or kept.faults, False
        for part, file, new in pieces:
            if fleets.has_piece(workspace, kept.id, "log" if part == "table" else "table"):
                raise InputError(
                    tr(
                        "{file}: a ready table cannot share “{name}” with other data. Name "
                        "another fleet.",
                        file=file,
                        name=kept.name,
                    )
                )
            old = fleets.piece(workspace, kept.id, part)
            merged = files.MERGES[part](old, new)
            is_changed |= fleets.keep_piece(workspace, kept.id, part, merged)
            faults = faults or (files.known_faults(merged) if part == "log" else ())
            added = max(0, _size(merged) - _size(old))
            entries.append(Import(time.time(), part, str(file), _size(new), added))
            fleets.note_import(workspace, kept.id, entries[-1])
        if is_changed or faults != kept.faults:
            fleets.revise(workspace, kept.id, faults)
            journal.note(workspace, spec.who, "import chargers", None, kept.name)
    return kept.name, entries


def import_files(spec: ImportSpec, context: Context) -> tuple[str, list[Import]]:
    faults = spec.faults or files.faults_in(spec.files, context)
    pieces = list(files.pieces(spec.files, faults, context.part(0, 0.8)))
    context.progress(0.8, tr("Keeping it in the workspace"))
    return keep(ImportSpec(spec.address, spec.files, faults, spec.who), pieces)


def forecast_kept(spec: KeptForecastSpec, context: Context) -> Study:
    forecasting.check_plan(spec.plan)
    spec.outputs.check([])
    with Workspace(spec.address.folder) as workspace:
        with workspace.transaction(writes=False):
            data = fleets.contents(workspace, kept := _found(workspace, spec.address.name))
        with naming(kept.name):
            if data is None:
                raise InputError(tr("has no alarm log yet. Import one."))
            if isinstance(data, Fleet):
                if not data.faults:
                    raise files.no_faults_named(data.log)
                files.check_fleet(data, context)
            found = forecasting.study(data, spec.plan, context.part(0, 0.95))
        fleets.keep_study(workspace, kept, found)
    forecasting.write_outputs((found, spec.outputs), context.part(0.95, 1))
    return found


def refresh_forecast(spec: KeptForecastSpec, context: Context) -> None:
    """For a child process, whose result is read from the workspace."""
    forecast_kept(spec, context)


def view_fleet(address: Address, context: Context) -> FleetView:
    with Workspace(address.folder) as workspace, workspace.transaction(writes=False):
        data = fleets.contents(workspace, kept := _found(workspace, address.name))
        return FleetView(
            kept,
            data,
            fleets.latest_study(workspace, kept),
            tuple(fleets.imports(workspace, kept.id)),
            files.event_counts(data.log) if isinstance(data, Fleet) else {},
        )


def list_fleets(folder: Path, context: Context) -> list[KeptFleet]:
    if not (folder / FILE).exists():
        return []
    with Workspace(folder) as workspace:
        return fleets.all_fleets(workspace)


def remove_fleet(spec: tuple[Address, str], context: Context) -> str:
    address, who = spec
    with Workspace(address.folder) as workspace, workspace.transaction():
        fleets.remove(workspace, (kept := _found(workspace, address.name)).id)
        journal.note(workspace, who, "remove chargers", None, kept.name)
    return kept.name
