"""Correcting a workspace's transformers: their facts, names, degassings and samples."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.gases import last_moment_of
from faultlens.core.text import tr
from faultlens.store.workspace import journal, transformers
from faultlens.store.workspace.database import Workspace

_DAY_S = 86_400
_FIRST_YEAR, _MOST_KV = 1900, 1500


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


def _end_of(day: date) -> int:
    return int(last_moment_of(np.array(day, "datetime64[s]")).astype(np.int64))


def edit_transformer(spec: EditSpec, context: Context) -> int:
    """Returns its id."""
    _check(spec)
    with transformers.changing(spec.workspace) as workspace:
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
            own = transformers.rename(workspace, own, " ".join(spec.new_name.split()))
        changes = (f"{k}={v}" for k, v in list(vars(spec).items())[3:] if v is not None)
        detail = f"{spec.name}: {', '.join(changes)}"
        journal.note(workspace, spec.who, "transformer_changed", None, detail)
    return own


def remove(spec: RemoveSpec, context: Context) -> None:
    with transformers.changing(spec.workspace) as workspace:
        own, detail = _id_of(workspace, spec.name), spec.name
        if spec.sample_id is None:
            workspace.run("DELETE FROM transformers WHERE id = ?", own)
        elif values := transformers.remove_sample(workspace, own, spec.sample_id):
            # The log keeps its values, so that it can be typed in again.
            detail += ": " + " ".join(f"{k}={v}" for k, v in values.items() if v is not None)
        else:
            raise InputError(tr("“{name}” has no such sample.", name=spec.name))
        action = "transformer_removed" if spec.sample_id is None else "sample_removed"
        journal.note(workspace, spec.who, action, None, detail)
