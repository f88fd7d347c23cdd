"""A workspace's transformers, diagnosed and worst first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.labels import class_key
from faultlens.core.text import tr
from faultlens.dga.assessment import Assessment, assess
from faultlens.jobs.dga.models import model_of
from faultlens.reports.dga.portrait import Portrait, portrait_of
from faultlens.store.gas_limits import read_limits
from faultlens.store.workspace import gas_imports, transformers
from faultlens.store.workspace.database import FILE, Workspace


@dataclass(frozen=True)
class Fleet:
    assessment: Assessment
    latest: Sequence[int]  # a row for each transformer, worst first
    by_key: Mapping[str, int]  # the same rows, by the key of each one's name
    latest_by_id: Mapping[int, int]  # worst first too
    last_import: str  # its file, if it can be undone

    @classmethod
    def of(cls, found: Assessment, last_import: str) -> "Fleet":
        owners = {row: found.samples.owner(row) for row in found.worst_first().tolist()}
        by_key = {class_key(own.name): row for row, own in owners.items()}
        by_id = {own.id: row for row, own in owners.items()}
        return cls(found, list(owners), by_key, by_id, last_import)

    def named_like(self, text: str) -> list[int]:
        part = class_key(text)
        return [row for key, row in self.by_key.items() if part in key]

    def latest_of(self, name: str) -> int:
        if (row := self.by_key.get(class_key(name))) is None:
            raise transformers.unknown_transformer(name)
        return row


@dataclass(frozen=True)
class PortraitSpec:
    assessment: Assessment
    row: int


_last_loaded: dict[tuple[object, ...], Fleet] = {}


def load_fleet(folder: Path, context: Context) -> Fleet | None:
    """None while nothing about gases is kept. It is the same object for as long as it is right."""
    if not (folder / FILE).exists():
        return None
    with Workspace(folder) as workspace, workspace.transaction(writes=False):
        if (stamp := transformers.stamp_of(workspace)) is None:
            return None
        limits = read_limits()
        if not (fleet := _last_loaded.get(key := (stamp, limits.model_dump_json()))):
            context.progress(0, tr("Diagnosing"))
            samples = transformers.all_samples(workspace)
            found = assess(samples, model_of(workspace), limits)
            fleet = Fleet.of(found, gas_imports.last_import(workspace))
            _last_loaded.clear()
            _last_loaded[key] = fleet
        return fleet


def required_fleet(folder: Path, context: Context) -> Fleet:
    if not (fleet := load_fleet(folder, context)) or not fleet.latest:
        raise InputError(tr("{folder}: holds no transformers. Import some first.", folder=folder))
    return fleet


def portray(spec: PortraitSpec, context: Context) -> Portrait:
    return portrait_of(spec.assessment, spec.row)
