"""Simulated gas cases, scattered about a textbook sample of each class."""

import numpy as np

from faultlens.core.gases import CLASSES, KEY_GASES, Cases
from faultlens.jobs.dga.cases import CasesSpec
from faultlens.reports.table_file import write_table

TYPICAL = {
    "NF": (8, 5, 3, 1, 0.05),
    "PD": (1500, 90, 15, 1, 0.05),
    "D1": (300, 45, 10, 35, 200),
    "D2": (600, 220, 30, 380, 420),
    "T12": (70, 350, 200, 120, 0.1),
    "T3": (200, 600, 170, 1400, 12),
}


def made_cases(counts, seed=0, typical=TYPICAL):
    names = [name for name, count in counts.items() for _ in range(count)]
    chance = np.random.default_rng(seed)
    scatter = chance.lognormal(0, 0.2, (len(names), 5)) * chance.lognormal(0, 0.4, (len(names), 1))
    gases = (np.array([typical[name] for name in names]) * scatter).round(2)
    return Cases(gases, np.array([CLASSES.index(name) for name in names]), np.full(len(names), ""))


def saved(cases, folder):
    pairs = zip(cases.gases.tolist(), cases.labels, strict=True)
    rows = ([*gases, CLASSES[label]] for gases, label in pairs)
    write_table(folder / "cases.csv", [*KEY_GASES, "label"], rows)
    return CasesSpec((folder / "cases.csv",))
