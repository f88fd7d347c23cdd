"""What the healthy plant sounds like: flow noise and the tones of three coolant pumps."""

import numpy as np
from scipy import fft

from faultlens.core.arrays import Floats
from faultlens.simulation.structure import SAMPLE_RATE_HZ, SENSORS, frequencies_hz, mount_response

NOMINAL_RMS = 0.02
_FRAME = 16_384
_HOP = _FRAME // 2
_PUMP_SHAFTS_HZ = np.array([24.72, 24.78, 24.83])
_PUMP_ORDERS = np.array([1, 2, 7, 14, 21])  # seven vanes

_build = np.random.default_rng(50)
_TONES_HZ = np.outer(_PUMP_SHAFTS_HZ, _PUMP_ORDERS).ravel()
_TONE_LEVELS = (
    NOMINAL_RMS
    * np.tile([0.2, 0.1, 0.35, 0.18, 0.08], len(_PUMP_SHAFTS_HZ))
    * _build.uniform(0.3, 1.3, (len(SENSORS), len(_TONES_HZ)))
)
_TONE_PHASES = _build.uniform(0, 2 * np.pi, _TONE_LEVELS.shape)
_FLOW_KNEES_HZ = _build.uniform(700, 1600, (len(SENSORS), 1))


def _flow_shape() -> Floats:
    hz = frequencies_hz(_FRAME)
    shape = (0.03 + 1 / np.hypot(1, hz / _FLOW_KNEES_HZ) ** 1.4) * np.abs(mount_response(hz))
    return np.asarray(shape * 0.8 * NOMINAL_RMS / np.sqrt(np.mean(shape**2)), np.float32)


_FLOW_SHAPE = _flow_shape()
# The squares of overlapping tapers add to one, so the noise is steady across frames.
_TAPER = np.sin(np.pi * (np.arange(_FRAME) + 0.5) / _FRAME).astype(np.float32)


def _flow_frame(seed: int, index: int) -> Floats:
    random = np.random.default_rng([seed, 0, index])
    white = random.standard_normal((len(SENSORS), _FRAME), np.float32)
    surge = np.exp(random.normal(0, 0.08) + random.normal(0, 0.05, (len(SENSORS), 1)))
    return np.asarray(fft.irfft(fft.rfft(white) * _FLOW_SHAPE) * _TAPER * surge.astype(np.float32))


def background(seed: int, start: int, stop: int) -> Floats:
    """Sensors x samples. Any stretch can be made by itself, and joins its neighbours."""
    first, last = start // _HOP, (stop - 1) // _HOP + 1
    flow = np.zeros((len(SENSORS), (last - first + 2) * _HOP), np.float32)
    for index in range(first, last + 1):
        at = (index - first) * _HOP
        flow[:, at : at + _FRAME] += _flow_frame(seed, index)
    skip = start - (first - 1) * _HOP

    time_s = np.arange(start, stop) / SAMPLE_RATE_HZ + np.random.default_rng(seed).uniform(0, 100)
    wandering_s = time_s + 0.003 * np.sin(2 * np.pi * time_s / 17)  # the grid's frequency drifts
    turns = np.outer(_TONES_HZ, wandering_s)
    angle = (2 * np.pi * (turns - np.floor(turns))).astype(np.float32)
    tones = (_TONE_LEVELS * np.cos(_TONE_PHASES)).astype(np.float32) @ np.sin(angle)
    tones += (_TONE_LEVELS * np.sin(_TONE_PHASES)).astype(np.float32) @ np.cos(angle)
    return np.asarray(flow[:, skip : skip + stop - start] + tones)
