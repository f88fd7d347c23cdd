"""A simulated laboratory's table: three years of samples from eight transformers."""

from datetime import date, timedelta

import numpy as np

from faultlens.core.gases import GASES

_SAMPLES, _DAYS_APART = 13, 91
_HEALTHY = np.array([14, 7, 4, 3, 0, 260, 2400, 3000, 52_000])
_SCATTER = 0.025
# What each fault adds between samples, the sample at which it begins, and any that is degassed.
_STORIES = {
    "Main 1": ((0, 0, 0, 0, 0, 0, 0), 0, None),
    "Main 2": ((22, 61, 17, 120, 1.2, 12, 60), 7, None),
    "Main 3": ((95, 26, 4, 48, 70, 40, 30), 10, None),
    "Auxiliary 1": ((120, 6, 1.2, 0.1, 0, 2, 20), 5, None),
    "Auxiliary 2": ((6, 19, 14, 5, 0, 45, 500), 6, None),
    "Start-up": ((30, 6, 1, 4, 16, 2, 10), 2, 7),
    "Excitation": ((0, 0, 0, 0, 0, 5, 40), 0, None),
    "Reserve": ((0, 0, 0, 0, 0, 0, 0), 0, None),
}


def simulated_laboratory_table(today: date) -> str:
    random = np.random.default_rng(0)
    lines = [",".join(("transformer", "date", "year built", "kV", "degassed", *GASES))]
    for number, (name, (added, begins, degassed)) in enumerate(_STORIES.items()):
        for step in range(_SAMPLES):
            is_mended = degassed is not None and step >= degassed
            grown = 0 if is_mended else max(0, step - begins + 1) ** 1.3
            gases = (_HEALTHY + grown * np.array([*added, 0, 0])) * random.normal(1, _SCATTER, 9)
            day = date(today.year, 1, 1) - timedelta(_DAYS_APART * (_SAMPLES - 1 - step) + number)
            facts = f"Demo {name.lower()}", day, 1998 + 2 * number, 220, "yes" * (step == degassed)
            lines.append(",".join(map(str, (*facts, *(f"{own:.1f}" for own in gases)))))
    return "\n".join(lines)
