from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from faultlens.core.recording import Recording, SignalInfo, Source
from faultlens.core.windows import Grid, read_grid


class Counter(Recording):
    """Each sample is its own index."""

    def __init__(self, records, samples):
        info = SignalInfo("x", (records, samples), ("records", "samples"), 50_000)
        super().__init__(Source(Path("x")), info)

    def read_stored(self, channels, start, stop):
        return np.arange(start, stop, dtype=np.float64)[None]

    def record_starts_s(self):
        return None

    def close(self):
        pass

    def record_labels(self):
        raise NotImplementedError


@given(st.integers(2, 6), st.integers(1, 40), st.integers(1, 45), st.data())
def test_windows_fill_the_span_and_never_cross_a_record(records, length, size, data):
    start = data.draw(st.integers(0, length - 1))
    stop = data.draw(st.integers(length + 1, records * length))
    recording = Counter(records, length)
    blocks = read_grid(recording, range(1), Grid.over(recording, range(start, stop), size), size)
    found = [window[0].tolist() for _, block in blocks for window in block.samples]
    firsts = [r * length + at for r in range(records) for at in range(0, length - size + 1, size)]
    assert found == [list(range(f, f + size)) for f in firsts if start <= f <= stop - size]


def test_starts_are_exact_after_thirty_days():
    samples = 30 * 86_400 * 50_000
    recording = Counter(1, samples)
    grid = Grid.over(recording, range(samples), 5000)
    assert grid.starts(np.array([len(grid) - 1])).tolist() == [samples - 5000]
    assert recording.span(30 * 86_400 - 0.00002, None) == range(samples - 1, samples)
