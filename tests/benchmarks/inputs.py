"""Simulated inputs, made once from the run's seed and shared between the sections.

The simulator is slower than most of what is timed, so a large input repeats it with small changes.
"""

from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
from harness import command

from faultlens.core.context import Context
from faultlens.core.labels import Labelled
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.io.hdf5.native import write_continuous, write_stack
from faultlens.jobs.train import TrainSpec, train
from faultlens.simulation import plant
from faultlens.simulation.background import NOMINAL_RMS
from faultlens.simulation.structure import POSITIONS_M, SAMPLE_RATE_HZ, SENSORS, UNIT
from faultlens.store.workspace.database import Workspace

USUAL_SECONDS, SHORT_SECONDS = 60, 10
WINDOWS_PER_SECOND = 10
SIMULATED_SECONDS, SIMULATED_PER_CLASS = 14, 20
ASSET = "Plant"
CLASSES = "Normal", "Wave", "Noise", "Check", "Impact"
ATTRIBUTES = {"sample_rate_hz": float(SAMPLE_RATE_HZ), "unit": UNIT, "simulated": True}
_PLANT = ATTRIBUTES | {"channel_names": list(SENSORS), "sensor_positions_m": POSITIONS_M}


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

    def new_folder(self):
        return Path(mkdtemp(dir=self.folder))

    def plant(self, seconds):
        """13 channels at 50 kHz, with an event each second."""
        path = self.folder / f"plant-{seconds}.h5"
        if not path.exists():
            shape = len(SENSORS), seconds * SAMPLE_RATE_HZ
            write_continuous(path, shape, self.plant_seconds(seconds), _PLANT)
        return path

    def plant_seconds(self, count):
        random = np.random.default_rng([self.seed, count])
        for second in range(count):
            gains = random.uniform(0.97, 1.03, (len(SENSORS), 1)).astype(np.float32)
            yield gains * _simulated_seconds(self.seed)[second % SIMULATED_SECONDS]

    def snapshots(self, count):
        """A folder of that many files, each a second of one sensor."""
        folder = self.new_folder()
        channels = chain.from_iterable(self.plant_seconds(count))
        for number, samples in enumerate(islice(channels, count)):
            path = folder / f"{number}.h5"
            write_continuous(path, (1, SAMPLE_RATE_HZ), [samples[None]], ATTRIBUTES)
        return folder

    def records(self, per_class):
        """A labelled stack of 5,000-sample records."""
        path = self.folder / f"records-{per_class}.h5"
        if not path.exists():
            labels, random = CLASSES * per_class, np.random.default_rng([self.seed, per_class])
            shape = len(labels), 1, plant.RECORD_SAMPLES
            records = np.resize(_simulated_records(self.seed), shape)
            records += random.normal(0, NOMINAL_RMS / 10, shape)  # so that no two are the same
            write_stack(path, shape, [records], ATTRIBUTES, labels)
        return path

    def model(self, per_channel=True, **choices):
        """It knows only some of the plant's classes."""
        recipe = Recipe(per_channel=per_channel, **choices)
        path = self.folder / f"{recipe.method}-{recipe.preset}-{per_channel}.flmodel"
        if not path.exists():
            if per_channel:
                labels = Source(self.records(SIMULATED_PER_CLASS))
            else:
                labels = (Labelled(Source(self.plant(SHORT_SECONDS)), "Normal"),)
            train(TrainSpec(labels, path, recipe), Context())
        return path

    def workspace(self, seconds):
        return self.folder / f"workspace-{seconds}"

    def monitor_words(self, seconds):
        options = "--asset", ASSET, "--model", self.model(), "--workspace", self.workspace(seconds)
        return "monitor", self.plant(seconds), "--fast", *options

    def monitored(self, seconds):
        """A workspace whose asset has watched that much of the plant."""
        if not self.workspace(seconds).exists():
            command(*self.monitor_words(seconds))
        return self.workspace(seconds)


def rows_in(workspace, table):
    with Workspace(workspace) as opened:
        return opened.value(f"SELECT count(*) FROM {table}")


@cache
def _simulated_seconds(seed):
    return [block for block, _ in plant.continuous(seed, SIMULATED_SECONDS)]


@cache
def _simulated_records(seed):
    return np.array(list(plant.triggered_records(seed, CLASSES * SIMULATED_PER_CLASS)))
