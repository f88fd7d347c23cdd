import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal as reference

from faultlens.core.verdicts import Defect
from faultlens.signal.extremes import Extremes
from faultlens.signal.quality import find_defects
from faultlens.signal.spectra import SpectrumAverage, envelope

TIME = np.arange(1000) / 1000
NOISE = np.random.default_rng(0).normal(size=1000)


def averaged(frames, rate=1000):
    average = SpectrumAverage(frames.shape[1], rate)
    for block in np.array_split(frames.astype(np.float32), 2):
        average.add(block)
    return average


@given(st.integers(3, 497), st.floats(1e-3, 1e3), st.floats(0, 6))
def test_a_sine_reads_as_its_peak_amplitude(hz, amplitude, phase):
    values = averaged(amplitude * np.sin(2 * np.pi * hz * TIME + phase)[None]).amplitude()
    assert values.argmax() == hz
    assert values[hz] == pytest.approx(amplitude, rel=1e-4)


def test_dc_and_nyquist_are_not_doubled_and_a_bias_does_not_leak():
    values = averaged(3 + 0.5 * np.cos(np.pi * np.arange(1000))[None]).amplitude()
    assert values[[0, 1, -1]] == pytest.approx([3, 0, 0.5], abs=1e-4)


def test_power_is_averaged_not_amplitude():
    sine = np.sin(2 * np.pi * 50 * TIME)
    assert averaged(np.stack([sine, 0 * sine])).amplitude()[50] == pytest.approx(0.5**0.5)


@given(st.integers(16, 301), st.integers(0, 99))
def test_the_psd_is_welchs(size, seed):
    frames = np.random.default_rng(seed).normal(size=(6, size))
    expected = reference.welch(frames.ravel(), 1000, "hann", size, noverlap=0)[1]
    assert averaged(frames).psd()[1:] == pytest.approx(expected[1:], rel=1e-3)


def test_the_envelope_finds_the_modulation_in_its_band_alone():
    carrier = (1 + 0.4 * np.sin(2 * np.pi * 17 * TIME)) * np.sin(2 * np.pi * 300 * TIME)
    frames = (carrier + 9 * np.sin(2 * np.pi * 40 * TIME))[None]
    values = averaged(envelope(frames, 1000, (200, 400))).amplitude()
    assert values.argmax() == 17
    assert values[17] == pytest.approx(0.4, rel=1e-3)


@given(st.integers(2, 3000), st.integers(1, 200), st.integers(1, 700), st.data())
def test_a_one_sample_spike_survives_any_shrinking(samples, columns, block, data):
    spike = data.draw(st.sampled_from([0, samples // 2, samples - 1]))
    values = np.zeros((1, samples), np.float32)
    values[0, spike - 1], values[0, spike] = np.nan, 7
    extremes = Extremes(1, samples, columns)
    for start in range(0, samples, block):
        extremes.add(values[:, start : start + block], start)
    assert np.flatnonzero(extremes.highs[0] == 7).tolist() == [spike // extremes.per_column]


@pytest.mark.parametrize(
    ("samples", "defect"),
    [
        (NOISE, Defect.NONE),
        (np.sin(2 * np.pi * 50 * TIME), Defect.NONE),
        (np.sin(2 * np.pi * 10 * TIME), Defect.NONE),
        (np.round(20 * np.sin(2 * np.pi * 3 * TIME)), Defect.NONE),
        (np.round(NOISE), Defect.NONE),
        (np.where(TIME < 0.5, NOISE, 0), Defect.NONE),
        (NOISE.clip(-2, 2), Defect.CLIPPED),
        (np.round(900 * NOISE).clip(None, 2047), Defect.CLIPPED),
        (np.full(1000, 2.5), Defect.FLAT),
        (np.where(TIME == 0.5, np.nan, NOISE), Defect.MISSING),
        (np.where(TIME == 0.5, np.inf, NOISE), Defect.MISSING),
    ],
)
def test_defects_are_told_from_sound_signals(samples, defect):
    windows = np.array([[NOISE, samples], [NOISE, NOISE]], np.float32)
    assert find_defects(windows).tolist() == [defect, Defect.NONE]
