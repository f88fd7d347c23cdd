"""The user's bearings and severity limits."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from pydantic import BaseModel

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.labels import class_key
from faultlens.core.machinery import BEARINGS, ZONES, Bearing, Zones
from faultlens.core.text import listed, tr
from faultlens.store.settings_file import change_file, read_file

_NAME = "catalogue.json"
Entry = TypeVar("Entry", bound=Bearing | Zones)


class Catalogue(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    bearings: tuple[Bearing, ...]
    zones: tuple[Zones, ...]


SHIPPED = Catalogue(bearings=BEARINGS, zones=ZONES)


@dataclass(frozen=True)
class EditCatalogueSpec:
    put: Bearing | Zones | None = None  # in place of any of its kind and name
    remove: Bearing | Zones | None = None


def read_catalogue() -> Catalogue:
    return read_file(_NAME, SHIPPED)


def named(entries: tuple[Entry, ...], name: str) -> Entry:
    for entry in entries:
        if class_key(entry.name) == class_key(name):
            return entry
    choices = listed(entry.name for entry in entries)
    raise InputError(
        tr("The catalogue has no “{name}”. It has: {choices}", name=name, choices=choices)
    )


def bearing_named(name: str) -> Bearing:
    return named(read_catalogue().bearings, name)


def zones_named(name: str) -> Zones:
    return named(read_catalogue().zones, name)


def _edited(
    entries: tuple[Entry, ...], kind: type[Entry], spec: EditCatalogueSpec
) -> tuple[Entry, ...]:
    by_name = {class_key(entry.name): entry for entry in entries if entry != spec.remove}
    if isinstance(spec.put, kind):
        by_name[class_key(spec.put.name)] = spec.put
    return tuple(by_name.values())


def edit_catalogue(spec: EditCatalogueSpec, context: Context) -> Catalogue:
    """Returns all of it."""
    if not (spec.put or spec.remove):
        return read_catalogue()
    if spec.put and not spec.put.name.strip():
        raise InputError(tr("An entry in the catalogue needs a name."))

    def change(old: Catalogue) -> Catalogue:
        return Catalogue(
            bearings=_edited(old.bearings, Bearing, spec), zones=_edited(old.zones, Zones, spec)
        )

    return change_file(_NAME, SHIPPED, change)
