"""The seven classes of event. The paper gives only their names, so the physics is our reading."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy import fft

from faultlens.core.arrays import Floats
from faultlens.simulation.background import NOMINAL_RMS
from faultlens.simulation.structure import (
    POSITIONS_M,
    SAMPLE_RATE_HZ,
    SENSORS,
    frequencies_hz,
    propagate,
)

EVENT_SAMPLES = 6000
_PEAK_OVER_BACKGROUND_DB = (16.0, 32.0)  # at the sensor that hears it best
_TIME_S = np.arange(EVENT_SAMPLES) / SAMPLE_RATE_HZ
_HZ = frequencies_hz(EVENT_SAMPLES)


def _log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def _gate(length_s: float, edge_s: float) -> Floats:
    ramp = np.clip(np.minimum(_TIME_S, length_s - _TIME_S) / edge_s, 0, 1)
    return np.asarray(np.sin(np.pi / 2 * ramp) ** 2)


def _convolve(first: Floats, second: Floats) -> Floats:
    padded = 2 * EVENT_SAMPLES
    return fft.irfft(fft.rfft(first, padded) * fft.rfft(second, padded))[:EVENT_SAMPLES]


def _ringing(random: Generator, modes: int, band_hz: tuple[int, int], decay_s: float) -> Floats:
    hz = random.uniform(*band_hz, (modes, 1))
    decays_s = decay_s * random.uniform(0.5, 1.5, (modes, 1))
    shapes = np.sin(2 * np.pi * hz * _TIME_S) * np.exp(-_TIME_S / decays_s)
    return np.asarray(random.normal(size=modes) @ shapes)


def _through_steel(random: Generator, source: Floats) -> Floats:
    return propagate(source, random.choice(POSITIONS_M) + random.normal(0, 0.9, 3))


def _through_cables(random: Generator, source: Floats, most: int) -> Floats:
    """Electrical signals reach their channels at the same instant."""
    coupling = np.zeros(len(SENSORS))
    reached = random.choice(len(SENSORS), random.integers(1, most + 1), replace=False)
    coupling[reached] = random.uniform(0.5, 1, len(reached))
    return np.outer(coupling, source)


def _wave(random: Generator) -> Floats:
    """A pressure wave in the coolant: a low tone that swells, glides and fades."""
    length_s = random.uniform(0.04, 0.08)
    glide = 1 + random.uniform(-0.15, 0.15) * _TIME_S / length_s
    angle = 2 * np.pi * _log_uniform(random, 120, 600) * glide * _TIME_S + random.uniform(0, 6.28)
    tone = np.sin(angle) + random.uniform(0, 0.35) * np.sin(2 * angle)
    return _through_steel(random, tone * _gate(length_s, length_s / 2))


def _noise(random: Generator) -> Floats:
    """Cavitation or a passing valve: a fluttering hiss."""
    low_hz, high_hz = random.uniform(1500, 5000), random.uniform(9000, 20_000)
    band = (1 - 1 / (1 + (_HZ / low_hz) ** 4)) / (1 + (_HZ / high_hz) ** 6)
    hiss = fft.irfft(fft.rfft(random.normal(size=EVENT_SAMPLES)) * band)
    flutter = 1 + random.uniform(0, 0.5) * np.sin(2 * np.pi * random.uniform(20, 90) * _TIME_S)
    gate = _gate(random.uniform(0.03, 0.08), random.uniform(0.003, 0.012))
    return _through_steel(random, hiss * flutter * gate)


def _peak(random: Generator) -> Floats:
    """Switchgear pickup: up to three spikes, with no ring-down."""
    count = random.integers(1, 4)
    spikes = np.zeros(EVENT_SAMPLES)
    spikes[random.integers(0, 2500, count)] = random.uniform(0.5, 1, count) * random.choice([-1, 1])
    recovery = np.exp(-_TIME_S / _log_uniform(random, 15e-6, 80e-6))
    return _through_cables(random, _convolve(spikes, recovery), most=6)


def _check(random: Generator) -> Floats:
    """The monitor's self-test: a gated tone fed into a few channels."""
    angle = 2 * np.pi * random.uniform(4000, 8000) * _TIME_S
    tone = np.sin(angle) + random.uniform(0, 0.12) * np.sin(3 * angle)
    return _through_cables(random, tone * _gate(random.uniform(0.025, 0.07), 0.001), most=3)


def _impact(random: Generator) -> Floats:
    """A loose part strikes and may rebound. A heavier part stays in contact for longer."""
    contact_s = _log_uniform(random, 50e-6, 220e-6)
    force = np.sin(np.pi * np.minimum(_TIME_S / contact_s, 1))
    strikes = np.zeros(EVENT_SAMPLES)
    at, strength = 0, 1.0
    for _ in range(random.integers(1, 4)):
        strikes[at] = strength
        at += int(random.integers(400, 1300))
        strength *= random.uniform(0.25, 0.6)
    ringing = _ringing(random, 40, (800, 14_000), _log_uniform(random, 0.003, 0.012))
    return _through_steel(random, _convolve(_convolve(strikes, force), ringing))


def _jam(random: Generator) -> Floats:
    """A wedged part sticks and slips: an uneven chatter on a few of its own resonances."""
    gaps = SAMPLE_RATE_HZ / _log_uniform(random, 200, 700) * random.uniform(0.85, 1.15, 60)
    slips = np.zeros(EVENT_SAMPLES)
    at = np.cumsum(gaps).astype(int)
    at = at[at < EVENT_SAMPLES]
    slips[at] = random.uniform(0.5, 1, len(at))
    chatter = slips * _gate(random.uniform(0.05, 0.085), 0.008)
    ringing = _ringing(random, int(random.integers(2, 5)), (900, 4000), random.uniform(1e-3, 3e-3))
    return _through_steel(random, _convolve(chatter, ringing))


def _other(random: Generator) -> Floats:
    """A mixed bag: mains buzz, a cable's thump, a squeal, or two other events at once."""
    match random.integers(4):
        case 0:
            buzz = np.sin(2 * np.pi * 50 * _TIME_S) ** (2 * random.integers(1, 40) + 1)
            return _through_cables(random, buzz * _gate(0.085, 0.005), most=4)
        case 1:
            thump = np.exp(-_TIME_S / random.uniform(0.004, 0.02))
            return _through_cables(random, thump, most=1)
        case 2:
            hz = np.linspace(random.uniform(500, 12_000), random.uniform(500, 12_000), len(_TIME_S))
            squeal = np.sin(2 * np.pi * np.cumsum(hz) / SAMPLE_RATE_HZ)
            return _through_steel(random, squeal * _gate(random.uniform(0.02, 0.08), 0.008))
        case _:
            first, second = (event(str(name), random) for name in random.choice(CLASSES[:-1], 2))
            return np.asarray(first + second[random.permutation(len(SENSORS))])


_MAKERS: dict[str, Callable[[Generator], Floats]] = {
    "Wave": _wave,
    "Noise": _noise,
    "Peak": _peak,
    "Check": _check,
    "Impact": _impact,
    "Jam": _jam,
    "Other": _other,
}
CLASSES = tuple(_MAKERS)  # in the order in which the paper meets them


def event(name: str, random: Generator) -> Floats:
    """Sensors x `EVENT_SAMPLES` of one event, without the background."""
    shape = _MAKERS[name](random)
    peak = NOMINAL_RMS * 10 ** (random.uniform(*_PEAK_OVER_BACKGROUND_DB) / 20)
    return np.asarray(shape * peak / np.abs(shape).max(), np.float32)
