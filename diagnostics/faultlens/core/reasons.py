"""Why a window got its verdict. Spectra are channels x bands, in dB above 1 unit²/Hz."""

from dataclasses import dataclass

from faultlens.core.arrays import Floats
from faultlens.core.verdicts import Scanned


@dataclass(frozen=True)
class Difference:
    channel: int  # counted within the window
    low_hz: float
    high_hz: float
    outside_db: float  # above the class's range, or below it if negative


@dataclass(frozen=True)
class SimilarExample:
    file: str
    channel: int | None
    start_s: float
    record: int | None
    levels_db: Floats


@dataclass(frozen=True)
class Likeness:
    """A window beside the examples of its nearest class."""

    low_db: Floats
    high_db: Floats
    differences: tuple[Difference, ...]  # the largest first
    similar: SimilarExample


@dataclass(frozen=True)
class Vote:
    network: str
    view: str
    label: str
    probability: float


@dataclass(frozen=True)
class BandSpectrum:
    unit: str | None
    channel_names: tuple[str, ...]
    edges_hz: Floats
    levels_db: Floats | None  # none for an invalid window
    likeness: Likeness | None  # nor from a model that kept no examples

    @property
    def telling_channel(self) -> int:
        differences = self.likeness.differences if self.likeness else ()
        return differences[0].channel if differences else 0


@dataclass(frozen=True)
class Reasons(BandSpectrum):
    scanned: Scanned  # the one verdict
    threshold: float  # the model's own
    channels: range  # of the recording, in the window
    votes: tuple[Vote, ...]
