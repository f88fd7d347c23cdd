"""Adding tables to a fleet in the workspace, and undoing that."""

import gettext
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.fleet import OCPP_FAULTS
from faultlens.core.language import LANGUAGES
from faultlens.core.text import tr
from faultlens.io.charger_headers import Part
from faultlens.io.charger_times import Clock
from faultlens.jobs.chargers import files
from faultlens.jobs.chargers.checks import known_faults
from faultlens.jobs.chargers.kept import Address, fleet_named, only_one
from faultlens.store.workspace import fleets, journal
from faultlens.store.workspace.database import FILE, Workspace
from faultlens.store.workspace.fleets import Import, KeptFleet
from faultlens_resources import LOCALES

MOST_UNDONE = 5  # of each kind of table, since each such import keeps a copy of its rows


@dataclass(frozen=True)
class ImportSpec:
    address: Address
    files: files.FleetFiles
    faults: tuple[str, ...] = ()  # in place of a file of them
    who: str = ""


@dataclass(frozen=True)
class UndoSpec:
    address: Address
    import_id: int | None = None  # by default, the latest
    who: str = ""


def usual_simulated_fleet(workspace: Workspace) -> KeptFleet | None:
    """In whichever language it was named."""
    catalogues = (gettext.translation("faultlens", LOCALES, [c], fallback=True) for c in LANGUAGES)
    names = {own.gettext("Simulated fleet") for own in catalogues}
    simulated = (own for own in fleets.all_fleets(workspace) if own.simulated)
    return next((own for own in simulated if own.name in names), None)


def _meant(workspace: Workspace, name: str, is_simulated: bool) -> KeptFleet | None:
    if name.strip():
        return fleets.named(workspace, name)
    if is_simulated:
        return usual_simulated_fleet(workspace) or fleets.named(workspace, tr("Simulated fleet"))
    return only_one([own for own in fleets.all_fleets(workspace) if not own.simulated])


def _undoable(workspace: Workspace, fleet_id: int, part: str) -> list[Import]:
    """The oldest first."""
    entries = reversed(fleets.imports(workspace, fleet_id))
    return [own for own in entries if own.part == part and own.can_be_undone]


def _replayed(workspace: Workspace, fleet_id: int, part: Any, entries: list[Import]) -> Any:
    settled = fleets.piece(workspace, fleet_id, fleets.SETTLED + part)
    return reduce(files.MERGES[part], (fleets.brought_by(workspace, e) for e in entries), settled)


def _size(piece: Any) -> int:
    """Its rows: the length of its first array."""
    return next(len(v) for v in vars(piece).values() if not isinstance(v, tuple)) if piece else 0


def keep(
    spec: ImportSpec, pieces: Sequence[tuple[Part, Path, Any]], clock: str = ""
) -> tuple[str, list[Import]]:
    """All or nothing. Returns the fleet's name, and what each file added."""
    entries, marks = [], {new.simulated for part, _, new in pieces if part == "log"}
    name = spec.address.name.strip() or (tr("Simulated fleet") if any(marks) else tr("Chargers"))
    with Workspace(spec.address.folder, create=True) as workspace, workspace.transaction():
        kept = _meant(workspace, spec.address.name, any(marks))
        kept = kept or fleets.add(workspace, name, any(marks))
        workspace.update("fleets", kept.id, clock=kept.clock or clock)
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
            faults = faults or (known_faults(merged) if part == "log" else ())
            added = max(0, _size(merged) - _size(old))
            entries.append(Import(time.time(), part, str(file), _size(new), added))
            fleets.note_import(workspace, kept.id, entries[-1], new)
            for own in _undoable(workspace, kept.id, part)[:-MOST_UNDONE]:
                fleets.settle(workspace, kept.id, own, _replayed(workspace, kept.id, part, [own]))
        if is_changed or faults != kept.faults:
            fleets.revise(workspace, kept.id, faults)
            journal.note(workspace, spec.who, "import chargers", None, kept.name)
    return kept.name, entries


def _clock_for(spec: ImportSpec) -> Clock:
    """A fleet keeps its clock, or else the same event would come in again at another time."""
    told, name = spec.files.checked_zone(), spec.address.name
    if not (spec.address.folder / FILE).exists():
        return Clock(told)
    with Workspace(spec.address.folder) as workspace:
        real = [own for own in fleets.all_fleets(workspace) if not own.simulated]
        kept = fleets.named(workspace, name) if name.strip() else next(iter(real), None)
        if not kept:
            return Clock(told or workspace.setting("zone") or "")
    if told and kept.clock not in ("", told):
        raise InputError(
            tr(
                "“{name}” is kept on another clock than {zone}. Leave out --time-zone, or name "
                "another fleet.",
                name=kept.name,
                zone=told,
            )
        )
    return Clock(kept.clock or told)


def import_files(spec: ImportSpec, context: Context) -> tuple[str, list[Import]]:
    faults, clock = spec.faults or files.faults_in(spec.files, context), _clock_for(spec)
    pieces = list(files.pieces(spec.files, faults, clock, context.part(0, 0.8)))
    context.progress(0.8, tr("Keeping it in the workspace"))
    return keep(replace(spec, faults=faults), pieces, clock.name)


def undo_import(spec: UndoSpec, context: Context) -> tuple[str, Import]:
    """The fleet is then what its other imports make it. Returns its name, and the import."""
    with Workspace(spec.address.folder) as workspace, workspace.transaction():
        kept = fleet_named(workspace, spec.address.name)
        entries = (e for e in fleets.imports(workspace, kept.id) if spec.import_id in (None, e.id))
        if (entry := next(entries, None)) is None:
            raise InputError(tr("“{name}” has no such import.", name=kept.name))
        if not entry.can_be_undone:
            raise InputError(
                tr(
                    "{file}: is too old to undo. Only the latest {count} imports of each kind "
                    "can be.",
                    file=entry.file,
                    count=MOST_UNDONE,
                )
            )
        context.progress(0, tr("Undoing the import"))
        fleets.forget_import(workspace, kept.id, entry)
        others, faults = _undoable(workspace, kept.id, entry.part), kept.faults
        if left := _replayed(workspace, kept.id, entry.part, others):
            fleets.keep_piece(workspace, kept.id, entry.part, left)
        else:
            fleets.drop_piece(workspace, kept.id, entry.part)
        if entry.part == "log" and faults == OCPP_FAULTS:  # which nobody chose
            faults = known_faults(left) if left else ()
        if not fleets.imports(workspace, kept.id):
            workspace.update("fleets", kept.id, clock=workspace.setting("zone") or "")
        fleets.revise(workspace, kept.id, faults)
        context.check()
        journal.note(workspace, spec.who, "undo chargers", None, f"{kept.name}: {entry.file}")
    return kept.name, entry
