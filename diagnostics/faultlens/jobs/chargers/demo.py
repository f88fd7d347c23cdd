"""The simulated fleet, in the workspace or as files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.fleet import WEATHER_KINDS, Fleet
from faultlens.core.limits import MAX_CHARGERS
from faultlens.core.output import check_folder, make_folder, replacing
from faultlens.core.text import tr
from faultlens.io.charger_headers import Part
from faultlens.jobs.chargers import importing, kept
from faultlens.jobs.chargers.files import FleetFiles
from faultlens.reports.table_file import write_table
from faultlens.simulation.fleet import simulated_fleet
from faultlens.store.workspace import fleets
from faultlens.store.workspace.database import Workspace

FILES = tuple(
    f"simulated-{name}"
    for name in ("alarms.csv", "weather.csv", "work-orders.csv", "chargers.csv", "faults.txt")
)


@dataclass(frozen=True)
class DemoSpec:
    folder: Path
    chargers: int = 96
    days: int = 730
    seed: int = 0


def _fleet(spec: DemoSpec) -> Fleet:
    if not (
        1 <= spec.chargers <= MAX_CHARGERS // 10 and 30 <= spec.days <= 3650 and spec.seed >= 0
    ):
        raise InputError(
            tr(
                "A simulated fleet has 1 to {most:,} chargers, 30 to 3,650 days and a seed from 0.",
                most=MAX_CHARGERS // 10,
            )
        )
    return simulated_fleet(spec.chargers, spec.days, spec.seed).fleet


def keep_demo_fleet(spec: DemoSpec, context: Context) -> str:
    """In the workspace at `folder`, with its forecast. Returns its name."""
    fleet, address = _fleet(spec), kept.Address(spec.folder, tr("Simulated fleet"))
    with Workspace(spec.folder, create=True) as workspace:
        # Another seed's events must not be added to this one's.
        while old := importing.usual_simulated_fleet(workspace):
            fleets.remove(workspace, old.id)
    parts: tuple[Part, ...] = "log", "weather", "orders", "listed"
    pieces = [(p, Path(file), getattr(fleet, p)) for p, file in zip(parts, FILES, strict=False)]
    importing.keep(importing.ImportSpec(address, FleetFiles(()), fleet.faults), pieces)
    kept.forecast_kept(kept.KeptForecastSpec(address), context)
    return address.name


def _cells(column: np.ndarray) -> list[Any]:
    if column.dtype.kind == "M":
        return list(np.where(np.isnat(column), "", np.datetime_as_string(column)).tolist())
    return list(column.tolist())


def write_demo_fleet(spec: DemoSpec, context: Context) -> list[Path]:
    check_folder(spec.folder, FILES, ())
    fleet, paths = _fleet(spec), [make_folder(spec.folder) / name for name in FILES]
    log, weather, orders, listed = fleet.log, fleet.weather, fleet.orders, fleet.listed
    log = log.kept(np.argsort(log.time, kind="stable"))
    assert weather
    tables = (
        {
            "charger": np.array(log.charger_names, object)[log.charger],
            "time": log.time,
            "event": np.array(log.event_names, object)[log.event],
            "simulated": np.ones(len(log.time), int),
        },
        {
            "date": weather.day.astype("datetime64[D]"),
            **dict(zip(WEATHER_KINDS, weather.values.T, strict=True)),
        },
        vars(orders),
        vars(listed),
    )
    for step, (path, columns) in enumerate(zip(paths, tables, strict=False)):
        context.progress(step / len(tables), tr("Writing the simulated fleet"))
        write_table(path, list(columns), zip(*map(_cells, columns.values()), strict=True))
    with replacing(paths[-1]) as draft:
        draft.write_text("".join(f"{name}\n" for name in fleet.faults), encoding="utf-8")
    return paths
