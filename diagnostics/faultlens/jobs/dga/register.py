"""Changing what a workspace knows of its transformers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.examples import class_key
from faultlens.core.gases import last_moment_of
from faultlens.core.tables import BadRow, TableSource
from faultlens.core.text import tr
from faultlens.dga.assessment import assess
from faultlens.jobs.dga.diagnose import GasTable
from faultlens.jobs.dga.fleet import model_in_use, required_fleet
from faultlens.jobs.dga.models import open_gas_model
from faultlens.reports.dga.portrait import Portrait, portrait_of
from faultlens.simulation.transformers import simulated_laboratory_table
from faultlens.store.gas_limits import editable_limits, read_limits
from faultlens.store.workspace import journal, transformers
from faultlens.store.workspace.database import Workspace

_DAY_S = 86_400
_FIRST_YEAR, _MOST_KV = 1900, 1500


@dataclass(frozen=True)
class ImportSpec:
    workspace: Path
    table: GasTable
    who: str = ""
    simulated: bool = False


@dataclass(frozen=True)
class Imported:
    added: int
    known: int  # that were there already
    transformer_ids: Sequence[int]
    bad_rows: Sequence[BadRow]


@dataclass(frozen=True)
class EditSpec:
    """None leaves a fact as it is, and 0 makes it unknown."""

    workspace: Path
    name: str
    who: str = ""
    new_name: str | None = None  # that of another transformer joins the two
    built_year: int | None = None
    voltage_kv: float | None = None
    degassed_on: date | None = None
    not_degassed_on: date | None = None


@dataclass(frozen=True)
class RemoveSpec:
    workspace: Path
    name: str
    who: str = ""
    sample_id: int | None = None  # by default the transformer, with all of its samples


@dataclass(frozen=True)
class UseModelSpec:
    workspace: Path
    model: Path | None  # None is the shipped one
    who: str = ""


@contextmanager
def _changing(folder: Path, create: bool = False) -> Iterator[Workspace]:
    with Workspace(folder, create) as workspace, workspace.transaction():
        yield workspace
        transformers.mark_changed(workspace)


def import_samples(spec: ImportSpec, context: Context) -> Imported:
    table = spec.table.read(context.part(0, 0.6))
    samples = table.samples[table.is_good]
    if spec.simulated:
        marked = [replace(own, simulated=True) for own in samples.transformers]
        samples = replace(samples, transformers=marked)
    context.progress(0.6, tr("Keeping the samples"))
    with _changing(spec.workspace, create=True) as workspace:
        with naming(spec.table.source.file):
            added, ids = transformers.add_samples(workspace, samples)
        context.check()
        detail = f"{spec.table.source.file.name}: {added:,}"
        journal.note(workspace, spec.who, "gases_imported", None, detail)
    return Imported(added, len(samples) - added, ids, table.bad_rows)


def take_typed_sample(spec: ImportSpec, context: Context) -> Portrait:
    """It is kept, and seen with its transformer's history, if it is said whose it is."""
    samples = spec.table.read(context).samples
    if not spec.table.transformer.strip():
        model = model_in_use(spec.workspace, context)
        return portrait_of(assess(samples, model, read_limits()), 0)
    (own,) = import_samples(spec, context).transformer_ids
    fleet = required_fleet(spec.workspace, context)
    kept = fleet.assessment.samples
    is_it = np.isclose(kept.gases, samples.gases, 0, 1e-6, equal_nan=True).all(1)
    is_it &= kept.times.view(np.int64) == samples.times.view(np.int64)
    is_it &= kept.of_owners("id") == own
    return portrait_of(fleet.assessment, int(is_it.argmax()))


def demo_import(workspace: Path, who: str = "") -> ImportSpec:
    source = TableSource(Path(tr("Simulated fleet")), simulated_laboratory_table(date.today()))
    return ImportSpec(workspace, GasTable(source), who, simulated=True)


def _id_of(workspace: Workspace, name: str) -> int:
    if (found := transformers.id_named(workspace, name)) is None:
        raise transformers.unknown_transformer(name)
    return found


def _check(spec: EditSpec) -> None:
    if spec.new_name is not None and not spec.new_name.strip():
        raise InputError(tr("A transformer needs a name."))
    if spec.built_year and not _FIRST_YEAR <= spec.built_year <= date.today().year:
        raise InputError(
            tr("{year} is not a year in which it can have been built.", year=spec.built_year)
        )
    if spec.voltage_kv and not 0 < spec.voltage_kv <= _MOST_KV:
        raise InputError(tr("{voltage:g} is not a voltage in kV.", voltage=spec.voltage_kv))
    if spec.degassed_on and spec.degassed_on > date.today():
        raise InputError(tr("{date} is in the future.", date=spec.degassed_on))


def _rename(workspace: Workspace, own: int, name: str) -> int:
    workspace.run('REPLACE INTO former_names SELECT "key", id FROM transformers WHERE id = ?', own)
    if (other := transformers.id_named(workspace, name)) in (None, own):
        workspace.update("transformers", own, name=name, key=class_key(name))
        return own
    query = "SELECT count(DISTINCT simulated) FROM transformers WHERE id IN (?, ?)"
    if workspace.value(query, own, other) > 1:
        raise InputError(tr("A simulated transformer cannot be joined to a real one."))
    for table in ("gas_samples", "degassings", "former_names"):
        workspace.run(
            f"UPDATE OR IGNORE {table} SET transformer_id = ? WHERE transformer_id = ?", other, own
        )
    for fact in ("built_year", "voltage_kv"):
        workspace.run(
            f"""UPDATE transformers SET {fact} = (SELECT {fact} FROM transformers WHERE id = ?)
            WHERE id = ? AND {fact} IS NULL""",
            own,
            other,
        )
    workspace.run("DELETE FROM transformers WHERE id = ?", own)
    assert other
    return other


def _end_of(day: date) -> int:
    return int(last_moment_of(np.array(day, "datetime64[s]")).astype(np.int64))


def edit_transformer(spec: EditSpec, context: Context) -> int:
    """Returns its id."""
    _check(spec)
    with _changing(spec.workspace) as workspace:
        own = _id_of(workspace, spec.name)
        if spec.built_year is not None:
            middle = spec.built_year + 0.5 if spec.built_year else None
            workspace.update("transformers", own, built_year=middle)
        if spec.voltage_kv is not None:
            workspace.update("transformers", own, voltage_kv=spec.voltage_kv or None)
        if spec.degassed_on:
            row = {"transformer_id": own, "time": _end_of(spec.degassed_on)}
            workspace.insert("degassings", row, replace=True)
        if day := spec.not_degassed_on:
            query = "DELETE FROM degassings WHERE transformer_id = ? AND time BETWEEN ? AND ?"
            if not workspace.run(query, own, _end_of(day) - _DAY_S + 1, _end_of(day)).rowcount:
                raise InputError(tr("No degassing is recorded on {date}.", date=day))
        if spec.new_name:
            own = _rename(workspace, own, " ".join(spec.new_name.split()))
        changes = (f"{k}={v}" for k, v in list(vars(spec).items())[3:] if v is not None)
        detail = f"{spec.name}: {', '.join(changes)}"
        journal.note(workspace, spec.who, "transformer_changed", None, detail)
    return own


def remove(spec: RemoveSpec, context: Context) -> None:
    with _changing(spec.workspace) as workspace:
        own, detail = _id_of(workspace, spec.name), spec.name
        if spec.sample_id is not None:
            chosen = "FROM gas_samples WHERE id = ? AND transformer_id = ?", spec.sample_id, own
            if not (rows := workspace.rows(f"SELECT * {chosen[0]}", *chosen[1:])):
                raise InputError(tr("“{name}” has no such sample.", name=spec.name))
            workspace.run(f"DELETE {chosen[0]}", *chosen[1:])
            # The log keeps its values, so that it can be typed in again.
            values = dict(rows[0]) | {"time": np.datetime64(rows[0]["time"], "s")}
            detail += ": " + " ".join(
                f"{k}={v}" for k, v in list(values.items())[3:] if v is not None
            )
        is_left = workspace.value("SELECT 1 FROM gas_samples WHERE transformer_id = ? LIMIT 1", own)
        if spec.sample_id is None or not is_left:
            workspace.run("DELETE FROM transformers WHERE id = ?", own)
        action = "transformer_removed" if spec.sample_id is None else "sample_removed"
        journal.note(workspace, spec.who, action, None, detail)


def use_model(spec: UseModelSpec, context: Context) -> None:
    """The workspace keeps a copy, so that its backups are whole."""
    card = open_gas_model(spec.model).card
    with _changing(spec.workspace, create=True) as workspace:
        workspace.run("DELETE FROM settings WHERE name = 'gas_model'")
        if spec.model:
            workspace.insert("settings", {"name": "gas_model", "value": spec.model.read_bytes()})
        journal.note(workspace, spec.who, "gas_model_chosen", None, card.name)


def limits_to_edit(spec: None, context: Context) -> Path:
    return editable_limits()
