"""A pause in a signal's times is missing data, in every format that has times."""

import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nptdms import ChannelObject, TdmsWriter

from faultlens.core.pauses import Pauses
from faultlens.core.recording import Source
from faultlens.io import pauses
from faultlens.io.archives import describe, open_recording
from support import write_archive

WHOLE = np.random.default_rng(0).uniform(-1, 1, 30_000).round(4)
WHOLE[100:130] = WHOLE[20_000:25_000] = np.nan
PLACES = np.flatnonzero(~np.isnan(WHOLE))
VALUES, TIMES = WHOLE[PLACES], 1.7e9 + PLACES / 1000
FRAME = pd.DataFrame({"time": TIMES, "x": VALUES})
MOMENTS = np.datetime64("2026-03-01", "us") + PLACES * np.timedelta64(1, "ms")
DATED = pd.DataFrame({"x": VALUES}, MOMENTS)


def tdms(path, times):
    with TdmsWriter(path) as writer:
        writer.write_segment([ChannelObject("g", "Time", times), ChannelObject("g", "x", VALUES)])


def compound(path):
    with h5py.File(path, "w") as file:
        file["log"] = FRAME.to_records(index=False)


WRITERS = {
    "beside.h5": lambda p: write_archive(p, VALUES, rate=None, beside={"time": TIMES}),
    "stated.h5": lambda p: write_archive(p, VALUES[None], rate=1000, beside={"t": TIMES[:, None]}),
    "matrix.h5": lambda p: write_archive(p, FRAME.to_numpy(), "data", rate=None),
    "compound.h5": compound,
    "fixed.h5": lambda p: DATED.to_hdf(p, key="frame"),
    "table.h5": lambda p: DATED.to_hdf(p, key="frame", format="table"),
    "a.npz": lambda p: np.savez(p, x=VALUES, t=TIMES),
    "seconds.tdms": lambda p: tdms(p, TIMES),
    "dated.tdms": lambda p: tdms(p, MOMENTS),
    "a.csv": lambda p: FRAME.to_csv(p, index=False),
    "newest-first.csv": lambda p: DATED[::-1].to_csv(p),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_pause_is_missing_data_and_what_follows_keeps_its_time(tmp_path, name):
    WRITERS[name](tmp_path / name)
    with open_recording(Source(tmp_path / name)) as recording:
        assert (recording.sample_rate_hz, recording.info.total_samples) == (1000, len(WHOLE))
        for start, stop in ((0, 30_000), (110, 140), (21_000, 22_000), (26_000, 30_000)):
            values = recording.read(range(1), start, stop)[0]
            np.testing.assert_allclose(values, WHOLE[start:stop], atol=1e-6)


def test_times_that_change_their_rate_give_none(tmp_path):
    times = np.cumsum(np.where(np.arange(40_000) < 25_000, 1e-3, 0.8e-3))
    path = write_archive(tmp_path / "a.h5", np.ones(40_000), rate=None, beside={"time": times})
    assert describe(Source(path)).sample_rate_hz is None


def test_times_that_arrive_in_bursts_make_no_pauses(tmp_path):
    times = np.arange(40_000) // 200 * 0.2 + np.arange(40_000) % 200 * 1e-5
    path = write_archive(tmp_path / "a.h5", np.ones(40_000), rate=1000, beside={"time": times})
    assert describe(Source(path)).total_samples == 40_000


def test_times_too_long_to_search_give_no_rate_rather_than_a_wrong_one(monkeypatch):
    monkeypatch.setattr(pauses, "MAX_SEARCHED_FOR_PAUSES", 1000)
    late = TIMES[200:]
    assert pauses.stored_timing(lambda a, b: late[a:b], len(late)).ticks is None


def test_pauses_are_found_at_the_edges_of_blocks():
    places = np.arange(200_000) + 50 * (np.arange(200_000) // 2**16)
    found = pauses.timing_in(places / 25_600)
    assert found.pauses == Pauses((2**16, 2**17, 3 * 2**16), (50, 50, 50))


@given(st.lists(st.booleans(), max_size=30), st.integers(0, 31), st.integers(1, 32))
def test_any_stretch_reads_as_the_whole_does(there, start, length):
    places = np.flatnonzero([True, *there, True])
    whole = np.full(places[-1] + 1, np.nan)
    whole[places] = places
    after = np.flatnonzero(np.diff(places) > 1)
    own = Pauses(tuple(after + 1), tuple(np.diff(places)[after] - 1))
    start, stop = min(start, places[-1]), min(start + length, len(whole))
    read = own.read(lambda first, last: places[None, first:last], 1, start, stop)
    np.testing.assert_array_equal(read[0], whole[start:stop])
