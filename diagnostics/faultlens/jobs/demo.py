"""The demo plant's files for the desktop app, made on first use and then kept."""

from pathlib import Path

from faultlens import __version__
from faultlens.core.context import Context
from faultlens.core.home import home

_TEST_RECORDS_PER_CLASS = 50


def _path(name: str) -> Path:
    return home() / "demo" / __version__ / name


def ready_plant(_: None, context: Context) -> Path:
    if (path := _path("simulated-plant.h5")).exists():
        return path
    from faultlens.jobs.simulate import PlantSpec, simulate_plant

    return simulate_plant(PlantSpec(path), context)


def ready_test_records(_: None, context: Context) -> Path:
    if (path := _path("simulated-records.h5")).exists():
        return path
    from faultlens.jobs.simulate import RecordsSpec, simulate_records

    return simulate_records(RecordsSpec(path, _TEST_RECORDS_PER_CLASS), context)
