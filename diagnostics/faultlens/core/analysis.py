"""What the analyst's tools work on, and the results that more than one layer handles."""

from dataclasses import dataclass

from faultlens.core.arrays import Flags, Floats
from faultlens.core.recording import Source

Band = tuple[float, float]  # in hertz


@dataclass(frozen=True)
class Selection:
    source: Source
    start_s: float | None = None
    stop_s: float | None = None
    passband_hz: Band | None = None  # filtered first, if given


@dataclass(frozen=True)
class Subject:
    """What was analysed, for a title."""

    name: str
    unit: str | None
    rpm: float | None
    simulated: bool


@dataclass(frozen=True)
class Spectrum:
    subject: Subject
    kind: str  # amplitude, psd or envelope
    frequencies_hz: Floats
    amplitude: Floats  # peak
    density: Floats
    is_doubled: Flags  # all but the lines at 0 Hz and at the Nyquist frequency
    taper: str
    frames: int
    band_hz: Band | None = None  # of an envelope


@dataclass(frozen=True)
class Waveform:
    """Each column's lowest and highest value, or the samples themselves if they are few."""

    start_s: float
    column_s: float
    lows: Floats  # channels x columns; NaN where nothing is there, or is read yet
    highs: Floats
    gaps: Flags  # where any sample is missing

    @property
    def is_raw(self) -> bool:
        return self.lows is self.highs
