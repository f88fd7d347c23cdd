"""What a live plot needs, in a small file that the monitor writes and any window maps.

A window that falls behind misses frames, and the monitor never waits for it.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

COLUMNS, SPECTRA, WINDOWS = 4096, 12, 600  # the slots of each ring
TILE_STATES = (
    "waiting",
    "normal",
    "stopped",
    "burst",
    "fault",
    "unknown",
    "loud",
    "clipped",
    "missing",
    "dead",
)


@dataclass(frozen=True)
class About:
    unit: str | None
    names: tuple[str, ...]
    units: tuple[str | None, ...]
    column_s: float
    window_s: float
    line_hz: float
    method: str  # empty without a model
    threshold: float
    held_out_novelty: tuple[float, ...]  # in order, and thinned


_ABOUT = TypeAdapter(About)


def remove_views(folder: Path, asset_id: int, but: str) -> None:
    for old in set(folder.glob(f"{asset_id}-*.npy")) - {folder / but}:
        with suppress(OSError):  # on Windows, one that a window has open stays
            old.unlink()


class LiveView:
    """Each ring's count says how many slots have ever been filled."""

    def __init__(self, path: Path, writes: bool = False) -> None:
        self.path = path
        self.data = np.asarray(np.load(path, "r+" if writes else "r"))[0]
        self.about = _ABOUT.validate_json(self.data["about"].tobytes())

    @classmethod
    def made(cls, folder: Path, asset_id: int, about: About, lines: int, lanes: int) -> "LiveView":
        text, channels = _ABOUT.dump_json(about), len(about.names)
        layout = [
            *((name, "<i8") for name in ("columns", "windows")),
            ("rpm", "<f8"),
            *((name, "<f4", (channels, COLUMNS)) for name in ("lows", "highs")),
            ("amplitudes", "<f4", (SPECTRA, channels, lines)),
            ("novelty", "<f4", (WINDOWS, lanes)),
            *((name, "<f4", (channels,)) for name in ("rms", "velocity")),
            ("state", "u1", (channels,)),
            ("about", "u1", (len(text),)),
        ]
        blank = np.zeros(1, layout)
        blank["about"] = np.frombuffer(text, np.uint8)
        for name in ("lows", "highs", "novelty", "rms", "velocity", "rpm"):
            blank[name] = np.nan
        # Written in full, since mapping a hole on a full disk would kill the process.
        np.save(path := folder / f"{asset_id}-{secrets.token_hex(4)}.npy", blank)
        return cls(path, writes=True)

    def count(self, ring: str) -> int:
        return int(self.data[ring])

    def slots(self, ring: str, size: int, latest: int) -> np.ndarray:
        """Of the latest so many, oldest first."""
        count = self.count(ring)
        return np.arange(count - latest, count) % size
