"""Simulated inputs, made once from the run's seed and shared between the sections."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.io.hdf5.native import write_continuous
from faultlens.jobs.simulate import RecordsSpec, simulate_records
from faultlens.simulation import plant
from faultlens.simulation.structure import POSITIONS_M, SAMPLE_RATE_HZ, SENSORS, UNIT

USUAL_SECONDS = 60
SIMULATED_SECONDS = 14
CLASSES = "Normal", "Wave", "Noise", "Check", "Impact"
ATTRIBUTES = {
    "sample_rate_hz": float(SAMPLE_RATE_HZ),
    "unit": UNIT,
    "simulated": True,
    "channel_names": list(SENSORS),
    "sensor_positions_m": POSITIONS_M,
}


@dataclass(frozen=True)
class Inputs:
    folder: Path
    seed: int
    scale: float = 1

    def scaled(self, amount, least=1):
        return max(least, round(amount * self.scale))

    def sizes(self, usual=USUAL_SECONDS, least=1):
        """The usual size, and ten times it."""
        return self.scaled(usual, least), 10 * self.scaled(usual, least)

    def plant(self, seconds):
        """13 channels at 50 kHz, with an event each second."""
        path = self.folder / f"plant-{seconds}.h5"
        if not path.exists():
            shape = len(SENSORS), seconds * SAMPLE_RATE_HZ
            write_continuous(path, shape, self.plant_seconds(seconds), ATTRIBUTES)
        return path

    def plant_seconds(self, count):
        """The simulator is slower than a scan, so its seconds come round again at other gains."""
        random = np.random.default_rng([self.seed, count])
        for second in range(count):
            gains = random.uniform(0.97, 1.03, (len(SENSORS), 1)).astype(np.float32)
            yield gains * _simulated_seconds(self.seed)[second % SIMULATED_SECONDS]

    def records(self, per_class):
        """A labelled stack of 5,000-sample records."""
        path = self.folder / f"records-{per_class}.h5"
        if not path.exists():
            simulate_records(RecordsSpec(path, per_class, CLASSES, self.seed), Context())
        return path


@cache
def _simulated_seconds(seed):
    return [block for block, _ in plant.continuous(seed, SIMULATED_SECONDS)]
