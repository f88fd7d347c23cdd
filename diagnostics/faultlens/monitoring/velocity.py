"""Each channel's overall velocity, once a second."""

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.stream import Stream
from faultlens.monitoring.tape import Tape
from faultlens.signal.levels import velocity_band_hz, velocity_mm_s, why_no_velocity
from faultlens.signal.spectra import SpectrumAverage

_CYCLES = 10  # of the band's lowest frequency
_MOST_SAMPLES = 2**21


class Velocity:
    def __init__(self, stream: Stream, rpm: float | None) -> None:
        rate, self._units = stream.sample_rate_hz, stream.units
        wanted = round(_CYCLES / velocity_band_hz(rpm)[0] * rate)
        # A snapshot's last samples lie in no window, so its frame stops short of them.
        self._size = max(1, min(wanted, _MOST_SAMPLES, (stream.record_samples or 2**40) * 4 // 5))
        causes = [why_no_velocity(unit, rate, self._size / rate, rpm) for unit in stream.units]
        self._rows = [row for row, cause in enumerate(causes) if not cause]
        self._average = SpectrumAverage(self._size, rate) if self._rows else None
        self._latest: Floats = np.full(len(causes), np.nan)
        self.next_start = 0

    def restart(self, position: int) -> None:
        self.next_start = position

    def by(self, position: int, tape: Tape, rpm: float) -> Floats:
        """In the latest whole frame before this sample."""
        if (whole := (position - self.next_start) // self._size) and self._average:
            start = self.next_start + (whole - 1) * self._size
            frames, self._latest = tape.read(start, start + self._size), self._latest * np.nan
            rows = np.array(self._rows)[np.isfinite(frames[self._rows]).all(1)]
            density, hz = (
                self._average.psd(self._average.power(frames[rows])),
                self._average.frequencies_hz,
            )
            units = np.array([self._units[row] for row in rows])
            for unit in set(units.tolist()):
                self._latest[rows[units == unit]] = velocity_mm_s(
                    density[units == unit], hz, unit, rpm
                )
        self.next_start += whole * self._size
        return self._latest
