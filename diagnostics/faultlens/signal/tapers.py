"""Window functions, each a sum of cosines."""

import numpy as np

from faultlens.core.arrays import Floats

TAPERS = {
    "hann": (0.5, 0.5),
    "flat-top": (1, 1.9383379, 1.3045202, 0.4028270, 0.0350665),  # Heinzel's HFT95: flat to 0.05%
    "hamming": (0.54, 0.46),
    "rectangular": (1,),
}


def taper(name: str, samples: int) -> Floats:
    angle = 2 * np.pi * np.arange(samples) / samples
    terms = (weight * (-1) ** n * np.cos(n * angle) for n, weight in enumerate(TAPERS[name]))
    return np.asarray(sum(terms), np.float32)


def response(name: str, lines_off: Floats) -> Floats:
    """The share of its amplitude that a tone shows on a line so far from it."""
    weights = TAPERS[name]
    sides = (
        weight * (np.sinc(lines_off - n) + np.sinc(lines_off + n)) / (1 if n else 2)
        for n, weight in enumerate(weights)
    )
    pairs = list(sides)
    return np.asarray(np.abs(pairs[0] + sum(pairs[1:]) / 2) / weights[0])
