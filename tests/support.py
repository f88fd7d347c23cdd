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


# Strikes for each turn of the shaft, and the frequency at which they ring.
FAULTS = {"healthy": None, "inner": (5.4, 3100), "outer": (3.6, 2200), "rub": (1.0, 1300)}


def gearbox(state, rpm, seconds, seed=0):
    """Its tones move, and its level and colour change, with its speed."""
    random = np.random.default_rng(seed)
    time, shaft_hz = np.arange(round(seconds * RATE)) / RATE, rpm / 60
    noise = np.diff(random.normal(size=len(time) + 1)) * (rpm / 2400) ** 2
    signal = 0.3 * (random.normal(size=len(time)) + noise) + np.sin(34 * np.pi * shaft_hz * time)
    if FAULTS[state]:
        order, ring_hz = FAULTS[state]
        since = time % (1 / (order * shaft_hz))
        signal += 5 * np.exp(-since / 0.002) * np.sin(2 * np.pi * ring_hz * since)
    return (signal * rpm / 1500).astype(np.float32)[None]


def write_archive(path, data, name="signal", rate=RATE, beside=None, options=None, **attributes):
    with h5py.File(path, "w") as file:
        dataset = file.create_dataset(name, data=data, **(options or {}))
        dataset.attrs.update(attributes | ({"sample_rate_hz": rate} if rate else {}))
        for other, values in (beside or {}).items():
            file[other] = values
    return path


def recordings(folder, count):
    """Short ones, twenty to a subfolder. Every third is of a fault that the rig's model lacks."""
    for number in range(count):
        (day := folder / f"day-{number // 20}").mkdir(parents=True, exist_ok=True)
        signal = machine(("healthy", "whine", "knock")[number % 3], 2, number)
        write_archive(day / f"{number}.h5", signal, unit="g")
    return folder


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
