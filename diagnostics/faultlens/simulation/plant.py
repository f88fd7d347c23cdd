"""The demo plant's two products: a continuous recording, and triggered records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.simulation.background import NOMINAL_RMS, background
from faultlens.simulation.events import CLASSES, EVENT_SAMPLES, event
from faultlens.simulation.structure import SAMPLE_RATE_HZ, SENSORS

QUIET = "Normal"  # the background alone
RECORD_SAMPLES = 5000
_TRIGGER = 4 * NOMINAL_RMS
_LEAD_SAMPLES = (100, 900)


@dataclass(frozen=True)
class PlantEvent:
    label: str
    start: int
    samples: Floats


def _event_in(seed: int, second: int) -> PlantEvent:
    random = np.random.default_rng([seed, 1, second])
    label = CLASSES[second % len(CLASSES)]
    start = second * SAMPLE_RATE_HZ + RECORD_SAMPLES * int(random.integers(1, 8))
    return PlantEvent(label, start + int(random.integers(*_LEAD_SAMPLES)), event(label, random))


def continuous(seed: int, seconds: int) -> Iterator[tuple[Floats, PlantEvent]]:
    """Each second of all sensors, with the one event that happens in it."""
    for second in range(seconds):
        start = second * SAMPLE_RATE_HZ
        block = background(seed, start, start + SAMPLE_RATE_HZ)
        happening = _event_in(seed, second)
        at = happening.start - start
        block[:, at : at + EVENT_SAMPLES] += happening.samples
        yield block, happening


def triggered_records(seed: int, labels: Sequence[str]) -> Iterator[Floats]:
    """A record for each label, from any one of the sensors whose trigger its event reached."""
    per_stretch = 10
    for index, label in enumerate(labels):
        random = np.random.default_rng([seed, 2, index])
        at = index % per_stretch * RECORD_SAMPLES
        if at == 0:
            start = index * RECORD_SAMPLES
            stretch = background(seed, start, start + per_stretch * RECORD_SAMPLES)
        record = stretch[:, at : at + RECORD_SAMPLES]
        sensors = np.arange(len(SENSORS))
        if label != QUIET:
            lead = random.integers(*_LEAD_SAMPLES)
            heard = event(label, random)[:, : RECORD_SAMPLES - lead]
            record[:, lead:] += heard
            peaks = np.abs(heard).max(axis=1)
            sensors = sensors[peaks >= min(_TRIGGER, peaks.max())]
        yield record[random.choice(sensors)]
