"""Signals and files that tests share."""

import csv
from pathlib import Path

import h5py
import numpy as np

from faultlens.core.context import Context, Notice

RATE = 8000
QUICK_STEPS = 200
REAL_DATA = Path(__file__).parents[2] / "shared" / "data"


def machine(state, seconds, seed=0, channels=1):
    """Channels x samples of a hum in noise, to which a fault adds a whine or a knock."""
    random = np.random.default_rng(seed)
    time = np.arange(round(seconds * RATE)) / RATE
    signal = 0.3 * random.normal(size=(channels, len(time))) + np.sin(2 * np.pi * 120 * time)
    if state == "whine":
        signal += 0.6 * np.sin(2 * np.pi * 1500 * time)
    if state == "knock":
        signal += 4 * np.exp(-(time % 0.043) / 0.002) * np.sin(2 * np.pi * 2900 * time)
    return signal.astype(np.float32)


def write_archive(path, data, name="signal", rate=RATE, beside=None, options=None, **attributes):
    with h5py.File(path, "w") as file:
        dataset = file.create_dataset(name, data=data, **(options or {}))
        dataset.attrs.update(attributes | ({"sample_rate_hz": rate} if rate else {}))
        for other, values in (beside or {}).items():
            file[other] = values
    return path


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def share(rows, **wanted):
    return np.mean([all(row[key] == value for key, value in wanted.items()) for row in rows])


class Listener:
    def __init__(self):
        self.events = []
        self.context = Context(self.events.append)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def notices(self):
        return " ".join(notice.message for notice in self.of(Notice))
