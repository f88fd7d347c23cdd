"""The plant's steel: where its sensors sit, and what reaches them from a source."""

import numpy as np
from scipy import fft

from faultlens.core.arrays import Floats

SAMPLE_RATE_HZ = 50_000
UNIT = "g"

# Metres from the foot of the pressure vessel. Three steam generators stand around it.
SENSORS = {
    "Vessel head A": (1.8, 0.0, 11.0),
    "Vessel head B": (-0.9, 1.6, 11.0),
    "Vessel head C": (-0.9, -1.6, 11.0),
    "Vessel foot A": (1.4, 0.0, 0.6),
    "Vessel foot B": (0.0, 1.4, 0.6),
    "Vessel foot C": (-1.4, 0.0, 0.6),
    "Vessel foot D": (0.0, -1.4, 0.6),
    "Generator 1 inlet": (7.0, 0.0, 8.0),
    "Generator 1 plate": (8.5, 0.8, 10.0),
    "Generator 2 inlet": (-3.5, 6.1, 8.0),
    "Generator 2 plate": (-4.9, 7.0, 10.0),
    "Generator 3 inlet": (-3.5, -6.1, 8.0),
    "Generator 3 plate": (-3.6, -7.8, 10.0),
}
POSITIONS_M = np.array(list(SENSORS.values()))

FIRST_ARRIVAL_M_S = 5300.0
BENDING_LIMIT_M_S = 3000.0
_BENDING_KNEE_HZ = 4000.0
_FIRST_ARRIVAL_SHARE = 0.12

# The plant is the same for every seed: a seed only chooses what happens in it.
_build = np.random.default_rng(13)
_GAINS = _build.uniform(0.8, 1.25, (len(SENSORS), 1))
_MOUNT_RESONANCES_HZ = _build.uniform(17_000, 22_000, (len(SENSORS), 1))


def frequencies_hz(samples: int) -> Floats:
    return fft.rfftfreq(samples, 1 / SAMPLE_RATE_HZ)


def mount_response(hz: Floats) -> np.ndarray:
    """Each sensor's gain, with the resonance of its mounting."""
    ratio = hz / _MOUNT_RESONANCES_HZ
    return np.asarray(_GAINS / (1 - ratio**2 + 0.3j * ratio))


def _delay(cycles: Floats) -> np.ndarray:
    angle = (2 * np.pi * cycles).astype(np.float32)  # many times quicker than a complex exp
    return np.asarray(np.cos(angle) - 1j * np.sin(angle))


def propagate(source: Floats, position_m: Floats) -> Floats:
    """Sensors x samples: a weak, fast first arrival, then the bending wave.

    The bending wave's high frequencies outrun its low ones, and fade sooner.
    """
    padded = 2 * len(source)
    hz = frequencies_hz(padded)
    distance_m = np.linalg.norm(POSITIONS_M - position_m, axis=1, keepdims=True)
    bending_m_s = BENDING_LIMIT_M_S * np.sqrt((hz + 1) / (hz + _BENDING_KNEE_HZ))
    waves = _delay(hz / bending_m_s * distance_m)
    waves += _FIRST_ARRIVAL_SHARE * _delay(hz / FIRST_ARRIVAL_M_S * distance_m)
    loss = np.exp(-distance_m * (0.22 + hz * 1.2e-5)) / np.sqrt(1 + distance_m)
    arrived = fft.irfft(fft.rfft(source, padded) * waves * loss * mount_response(hz), padded)
    return np.asarray(arrived[:, : len(source)])
