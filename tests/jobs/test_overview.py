import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultlens.core.context import Context
from faultlens.core.recording import Source
from faultlens.jobs.overview import OverviewSpec, build_overview
from faultlens.jobs.waveform import WaveformSpec, waveform
from support import RATE, write_archive

SAMPLES = 9_000_001
SPIKES = (0, 2**21 - 1, 5_000_000, SAMPLES - 1)
GAP = 5_000_001


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    signal = np.zeros((2, SAMPLES), np.float32)
    signal[1, SPIKES], signal[1, GAP] = 7, np.nan
    folder = tmp_path_factory.mktemp("long")
    source = Source(write_archive(folder / "a.h5", signal))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAULTLENS_HOME", str(folder))
        built, kept = (build_overview(OverviewSpec(source, range(2)), Context()) for _ in range(2))
    assert np.array_equal(built.coarse, kept.coarse)
    return source, kept


@given(st.sampled_from(SPIKES), st.floats(1, 7), st.floats(0, 1), st.integers(300, 2000))
def test_a_spike_and_a_gap_of_one_sample_show_in_their_place_at_every_zoom(
    long, spike, zoom, share, columns
):
    source, overview = long
    start = max(0, spike - int(share * (10**zoom - 1)))
    span = range(SAMPLES)[start : max(spike + 1, start + int(10**zoom))]
    found = waveform(WaveformSpec(source, range(1, 2), span, RATE, columns, overview), Context())
    for sample, flags in ((spike, found.highs[0] == 7), (GAP, found.gaps[0])):
        if sample in span:
            column = (sample / RATE - found.start_s) / found.column_s
            assert np.abs(np.flatnonzero(flags) + 0.5 - column).min() <= 1.5


def test_an_overview_follows_its_file(tmp_path):
    for level in (1, 2):
        source = Source(write_archive(tmp_path / "a.h5", np.full(2**23, level, np.float32)))
        assert build_overview(OverviewSpec(source, range(1)), Context()).coarse.max() == level


def test_a_sample_is_still_exact_after_thirty_days(tmp_path):
    last = 30 * 86_400 * 50_000 - 1
    with h5py.File(tmp_path / "a.h5", "w") as file:
        signal = file.create_dataset("signal", (2, last + 1), "f4", chunks=(1, 4096))
        signal.attrs["sample_rate_hz"], signal[0, last - 5] = 50_000, 7
    source = Source(tmp_path / "a.h5")
    assert build_overview(OverviewSpec(source, range(2)), Context()) is None
    found = waveform(
        WaveformSpec(source, range(2), range(last - 9, last + 1), 50_000, 500), Context()
    )
    assert round((found.start_s + found.highs[0].argmax() * found.column_s) * 50_000) == last - 5
    assert found.gaps.all(1).tolist() == [False, True]
