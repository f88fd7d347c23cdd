"""The demo plant as a live source."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.assets import FeedSettings
from faultlens.core.errors import InputError
from faultlens.core.stream import LEAD_IN_S, Block, Feed, Past, Piece, Stream
from faultlens.core.text import listed, tr
from faultlens.simulation.background import background
from faultlens.simulation.events import CLASSES, EVENT_SAMPLES, event
from faultlens.simulation.structure import SAMPLE_RATE_HZ, SENSORS, UNIT

SCENES = ("tour", "healthy", "storm", *(name.casefold() for name in CLASSES))
STREAM = Stream(
    SAMPLE_RATE_HZ,
    UNIT,
    range(len(SENSORS)),
    tuple(SENSORS),
    (UNIT,) * len(SENSORS),
    simulated=True,
    positions_m=tuple(SENSORS.values()),
)
_NAME = "demo"
_APART_S = {"tour": 3.0, "storm": 0.1}  # and a second for one class alone
_QUIET_AT_FIRST = 2 * SAMPLE_RATE_HZ
_STORM_SHAPES = 64  # making each afresh would cost more than monitoring them
_LIVE_STRETCH, _FAST_STRETCH = 2**14, 10 * 2**13


@lru_cache(_STORM_SHAPES)
def _event(name: str, seed: int, number: int) -> Floats:
    return event(name, np.random.default_rng([seed, 3, number]))


def scene_of(address: str) -> str:
    if (scene := address.strip().casefold() or SCENES[0]) not in SCENES:
        raise InputError(
            tr(
                "The demo plant has no “{name}”. It has: {choices}",
                name=address,
                choices=listed(SCENES),
            )
        )
    return scene


def happenings(scene: str, seed: int, start: int, stop: int) -> Iterator[tuple[int, str, Floats]]:
    """The first sample, class and sound of each event that reaches into this stretch."""
    apart = round(_APART_S.get(scene, 1.0) * SAMPLE_RATE_HZ)
    first = max(0, (start - _QUIET_AT_FIRST - EVENT_SAMPLES) // apart + 1)
    for number in range(first, -((_QUIET_AT_FIRST - stop) // apart)) if scene != "healthy" else ():
        name = {"tour": CLASSES[(number + 4) % len(CLASSES)], "storm": "Impact"}.get(
            scene, scene.title()
        )
        shape = number % _STORM_SHAPES if scene == "storm" else number
        yield _QUIET_AT_FIRST + number * apart, name, _event(name, seed, shape)


def sound(scene: str, seed: int, start: int, stop: int) -> Floats:
    samples = background(seed, start, stop)
    for at, _, own in happenings(scene, seed, start, stop):
        low, high = max(start, at), min(stop, at + EVENT_SAMPLES)
        samples[:, low - start : high - start] += own[:, low - at : high - at]
    return samples


def simulated(settings: FeedSettings, past: Past, block_s: float | None) -> Feed:
    scene, piece = scene_of(settings.address), past.find(_NAME) or Piece(_NAME)
    end = round(settings.seconds * SAMPLE_RATE_HZ) if settings.seconds else 2**62
    # Played fast it ends now, so that no event lies in the future.
    now = end if settings.seconds and settings.is_replay else piece.done
    began = time.time() - now / SAMPLE_RATE_HZ
    stretch = _LIVE_STRETCH if block_s else _FAST_STRETCH
    step = max(1, round(block_s * SAMPLE_RATE_HZ)) if block_s else stretch
    start = max(0, piece.done - round(LEAD_IN_S * SAMPLE_RATE_HZ)) if piece.done < end else end
    piece = replace(piece, is_whole=False)
    while start < end:
        stop = min(end, (start // stretch + 1) * stretch)
        for part in np.array_split(
            sound(scene, settings.seed, start, stop), -((start - stop) // step), 1
        ):
            is_last, at = start + part.shape[1] == end, began + start / SAMPLE_RATE_HZ
            yield Block(STREAM, piece, start, part, at, np.nan, is_last, is_last)
            start += part.shape[1]
