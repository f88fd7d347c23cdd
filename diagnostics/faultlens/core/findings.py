"""What the analyst's tools find."""

from dataclasses import dataclass

from faultlens.core.analysis import Band, Spectrum, Subject
from faultlens.core.arrays import Floats
from faultlens.core.machinery import Bearing, Zones

# Healthy bearings on the public rigs reach 19 dB at the races' frequencies, and 24 at the balls'.
_ENOUGH_DB = {"outer": 22.0, "inner": 22.0, "element": 28.0}
_WITHIN_THE_STRONGEST_DB = 8.0  # one fault's harmonics lend some to the others
FAINT_DB = 15.0


@dataclass(frozen=True)
class Kurtogram:
    """A row for each band."""

    levels: Floats
    lows_hz: Floats
    highs_hz: Floats
    kurtosis: Floats  # 0 for steady noise

    @property
    def best_band_hz(self) -> Band:
        best = self.kurtosis.argmax()
        return float(self.lows_hz[best]), float(self.highs_hz[best])


@dataclass(frozen=True)
class FaultEvidence:
    fault: str  # outer, inner or element
    expected_hz: float
    found_hz: float
    harmonics_db: tuple[float, ...]  # above the floor of the envelope's spectrum
    score_db: float
    band_hz: Band


@dataclass(frozen=True)
class BearingCheck:
    bearing: Bearing
    rpm: float
    evidence: tuple[FaultEvidence, ...]  # the strongest first
    envelope: Spectrum  # in the band of the strongest

    @property
    def named(self) -> tuple[FaultEvidence, ...]:
        least = self.evidence[0].score_db - _WITHIN_THE_STRONGEST_DB
        return tuple(e for e in self.evidence if e.score_db >= max(least, _ENOUGH_DB[e.fault]))


@dataclass(frozen=True)
class Spectrogram:
    subject: Subject
    times_s: Floats  # of each column's start
    column_s: float
    frequencies_hz: Floats
    amplitude: Floats  # columns x lines; NaN where data is missing


@dataclass(frozen=True)
class Levels:
    """Of a selection, or of each step along it."""

    subject: Subject
    channels: range
    channel_names: tuple[str, ...]
    units: tuple[str | None, ...]
    values: dict[str, Floats]  # each is steps x channels
    why_no_velocity: str
    velocity_band_hz: Band
    zones: Zones | None


@dataclass(frozen=True)
class Trend:
    levels: Levels
    starts_s: Floats  # on the signal's own timeline
    step_s: float
    records: Floats | None  # their numbers, in a stack
    elapsed_s: Floats | None  # since the first record, where their times are known
    files: tuple[str, ...]  # of a folder, by record
