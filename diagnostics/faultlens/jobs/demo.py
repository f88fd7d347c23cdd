"""The demo plant's files for the desktop app, made on first use and then kept."""

from pathlib import Path
from tempfile import TemporaryDirectory

from faultlens import __version__
from faultlens.core.context import Context
from faultlens.core.home import home
from faultlens.core.output import make_folder
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source

_TEST_RECORDS_PER_CLASS = 50
_LIVE_CLASSES = (*["Normal"] * 6, "Impact", "Check")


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


def ready_live_model(_: None, context: Context) -> Path:
    """It knows a few classes and carries their examples, so that it can be taught the rest."""
    if (path := _path("demo-plant.flmodel")).exists():
        return path
    from faultlens.jobs.simulate import RecordsSpec, simulate_records
    from faultlens.jobs.train import TrainSpec, train

    with TemporaryDirectory() as folder:
        spec = RecordsSpec(Path(folder, "simulated-records.h5"), 60, _LIVE_CLASSES, seed=1)
        records = Source(simulate_records(spec, context.part(0, 0.6)))
        make_folder(path.parent)
        train(
            TrainSpec(records, path, Recipe(per_channel=True, false_unknown_rate=0.02)),
            context.part(0.6, 1),
        )
    return path
