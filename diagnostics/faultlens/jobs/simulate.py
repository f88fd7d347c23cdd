"""Write the simulated demo plant to disk."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.output import make_folder
from faultlens.core.recipe import MAX_SEED
from faultlens.core.text import tr
from faultlens.io.hdf5.native import write_continuous, write_stack
from faultlens.simulation import plant
from faultlens.simulation.events import CLASSES
from faultlens.simulation.structure import POSITIONS_M, SAMPLE_RATE_HZ, SENSORS, UNIT

Item = TypeVar("Item")


@dataclass(frozen=True)
class PlantSpec:
    out: Path
    seconds: int = 14
    seed: int = 0


@dataclass(frozen=True)
class RecordsSpec:
    out: Path
    per_class: int = 600
    classes: tuple[str, ...] = CLASSES
    seed: int = 0


def _reported(items: Iterable[Item], count: int, context: Context) -> Iterator[Item]:
    for index, item in enumerate(items):
        if index % (1 + count // 100) == 0:
            context.progress(index / count, tr("Simulating the demo plant"))
        yield item


def _prepare(out: Path, amount: int, seed: int) -> dict[str, object]:
    if amount < 1 or not 0 <= seed <= MAX_SEED:
        raise InputError(tr("The length must be 1 or more, and the seed 0 or more."))
    make_folder(out.parent)
    return {"sample_rate_hz": float(SAMPLE_RATE_HZ), "unit": UNIT, "simulated": True, "seed": seed}


def simulate_plant(spec: PlantSpec, context: Context) -> Path:
    """All sensors, with one event each second."""
    attributes = _prepare(spec.out, spec.seconds, spec.seed)
    attributes |= {"channel_names": list(SENSORS), "sensor_positions_m": POSITIONS_M}
    blocks = (block for block, _ in plant.continuous(spec.seed, spec.seconds))
    shape = len(SENSORS), spec.seconds * SAMPLE_RATE_HZ
    write_continuous(spec.out, shape, _reported(blocks, spec.seconds, context), attributes)
    return spec.out


def simulate_records(spec: RecordsSpec, context: Context) -> Path:
    """A labelled stack of triggered records."""
    attributes = _prepare(spec.out, spec.per_class, spec.seed)
    labels = list(spec.classes) * spec.per_class
    records = _reported(plant.triggered_records(spec.seed, labels), len(labels), context)
    shape = len(labels), 1, plant.RECORD_SAMPLES
    write_stack(spec.out, shape, (record[None] for record in records), attributes, labels)
    return spec.out
