import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import weibull_min

from faultlens.core.examples import Origins
from faultlens.core.omega import omega_of
from faultlens.vibration.calibration import conformal_threshold
from faultlens.vibration.split import folds_within, split
from faultlens.vibration.vae.weibull import Tails, fit_weibull


@given(st.floats(0.7, 30), st.floats(0.1, 50), st.integers(0, 99))
def test_no_weibull_is_likelier_than_the_fitted_one(shape, scale, seed):
    values = weibull_min.rvs(shape, scale=scale, size=40, random_state=seed)
    ours, theirs = fit_weibull(values), weibull_min.fit(values, floc=0)
    likelihood = weibull_min.logpdf(values, ours[0], scale=ours[1]).sum()
    assert likelihood >= weibull_min.logpdf(values, *theirs).sum() - 1e-6


def test_omega_is_the_weibull_cdf_of_the_largest_tenth_shifted_to_start_at_one():
    latents = np.random.default_rng(0).normal(size=(200, 8))
    distances = np.linalg.norm(latents - latents.mean(0), axis=1)
    shifted = distances - np.sort(distances)[-20] + 1
    expected = weibull_min.cdf(shifted, *weibull_min.fit(np.sort(shifted)[-20:], floc=0))
    novelty = Tails.fit([latents], 0.1).novelty(latents, np.zeros(200, int))
    assert [omega_of(value) for value in novelty] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("spread", [0, 1])
def test_novelty_stays_finite_and_keeps_rising_even_after_equal_distances(spread):
    tails = Tails.fit([spread * np.random.default_rng(0).normal(size=(30, 4))], 0.1)
    novelty = tails.novelty(np.logspace(1, 12, 12)[:, None] * np.ones(4), np.zeros(12, int))
    assert np.isfinite(novelty).all()
    assert (np.diff(novelty) > 0).all()


@pytest.mark.parametrize("rate", [0.02, 0.05, 0.2])
def test_the_threshold_keeps_its_promise_on_fresh_data(rate):
    random = np.random.default_rng(0)
    exceeded = [1 - conformal_threshold(random.uniform(size=99), rate) for _ in range(2000)]
    assert np.mean(exceeded) == pytest.approx(rate, abs=0.003)


def origins_of(files, starts, records=-1, labels=0, channels=-1):
    return Origins(*np.broadcast_arrays(files, files, channels, starts, records, labels, 0))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2000)), min_size=1, max_size=80))
def test_no_sample_is_on_both_sides(windows):
    files, starts = np.array(windows).T
    kept, held = split(origins_of(files, starts), 100, 0.25, seed=0)
    overlap = (files[:, None] == files) & (np.abs(starts[:, None] - starts) < 100)
    assert kept.any()
    assert not overlap[np.ix_(kept, held)].any()


def test_the_end_of_a_recording_is_held_out_on_every_channel():
    starts = np.tile(np.arange(40) * 100, 3)
    kept, held = split(origins_of(0, starts, channels=np.arange(120) // 40), 100, 0.25, seed=0)
    assert np.array_equal(held, starts >= 3000)
    assert np.array_equal(kept, ~held)


def test_records_are_held_out_whole():
    records = np.arange(70) // 7
    kept, held = split(origins_of(0, np.arange(70) * 100, records), 100, 0.25, seed=0)
    assert set(records[held]) == {7, 8, 9}
    assert set(records[kept]) == set(range(7))


def test_files_are_held_out_whole_where_there_are_enough():
    files = np.arange(160) // 10
    origins = origins_of(files, np.arange(160) % 10 * 100, labels=files % 2)
    kept, held = split(origins, 100, 0.25, seed=0)
    assert not set(files[kept]) & set(files[held])
    assert np.bincount(origins.labels[held]).tolist() == [20, 20]


@given(st.integers(1, 6), st.integers(3, 9), st.integers(1, 3))
def test_folds_keep_moments_together_and_files_too_where_there_are_enough(files, moments, channels):
    file, moment, channel = np.indices((files, moments, channels)).reshape(3, -1)
    folds = folds_within(np.zeros(len(file), int), origins_of(file, 100 * moment, channels=channel))
    assert set(folds) == {0, 1, 2}
    assert not np.ptp(folds.reshape(files if files >= 3 else files * moments, -1), axis=1).any()
