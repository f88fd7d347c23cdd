"""The tools against closed forms, through the command line."""

import re
import struct

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal as reference

from faultlens.core.analysis import Selection
from faultlens.core.context import Context
from faultlens.core.machinery import BEARINGS
from faultlens.core.recording import Source
from faultlens.io.archives import open_recording
from faultlens.jobs.analysis.listen import audible
from faultlens.signal.levels import Moments
from faultlens.signal.peaks import refined
from faultlens.signal.spectra import SpectrumAverage
from faultlens.signal.tapers import TAPERS, taper
from support import RATE, gearbox, read_csv, write_archive

TIME = np.arange(10 * RATE) / RATE
NOISE = np.random.default_rng(0).normal(size=len(TIME))


def sine(hz, amplitude=1):
    return amplitude * np.sin(2 * np.pi * hz * TIME)


@pytest.fixture
def tool(faultlens, tmp_path):
    """Runs a command on a signal, and returns what it printed and the columns that it wrote."""

    def tool(command, signal, *options, name="signal", **attributes):
        write_archive(tmp_path / "a.h5", signal, name, **attributes)
        said = faultlens(command, "a.h5", "--out", "out.csv", *options)
        rows = read_csv(tmp_path / "out.csv")
        columns = {key: [row[key] for row in rows] for key in rows[0]}
        texts = ("zone", "unit", "fault", "file")
        return said, {
            k: v if k in texts else np.array([c or "nan" for c in v], float)
            for k, v in columns.items()
        }

    return tool


@given(st.sampled_from(list(TAPERS)), st.integers(16, 400), st.integers(0, 99))
def test_parseval_holds_for_every_taper_and_length(name, size, seed):
    frames = np.random.default_rng(seed).normal(size=(3, size)).astype(np.float32)
    frames -= frames.mean(1, keepdims=True)
    average, weights = SpectrumAverage(size, 1000, name), taper(name, size).astype(float)
    average.add(frames)
    tapered = frames * weights
    expected = (np.square(tapered).sum(1) - tapered.sum(1) ** 2 / size).mean() / np.square(
        weights
    ).sum()
    assert average.psd()[1:].sum() * 1000 / size == pytest.approx(expected, rel=1e-4)


@given(st.floats(100, 900), st.floats(1e-3, 1e3), st.floats(0, 6))
def test_a_tone_between_lines_reads_right_on_the_flat_top_and_under_the_cursor(
    hz, amplitude, phase
):
    frame = (amplitude * np.sin(2 * np.pi * hz * np.arange(2000) / 2000 + phase)).astype(np.float32)
    for name in ("flat-top", "hann"):
        average = SpectrumAverage(2000, 2000, name)
        average.add(frame[None])
        values = average.amplitude()
        peak = refined(values, 1, int(values.argmax()), name)
        assert (values.max() if name == "flat-top" else peak.amplitude) == pytest.approx(
            amplitude, rel=1e-3
        )
    assert peak.hz == pytest.approx(hz, abs=0.005)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--rms", 0.70711),
        ("--quantity velocity --rms", 6.934),
        ("--quantity displacement", 9.80665),
        ("--scale db --rms", -3.0103),
    ],
)
def test_one_g_at_a_thousand_radians_a_second(tool, options, expected):
    said, _ = tool("spectrum", sine(159.155) + 3, "--cursor", 159, *options.split(), unit="g")
    hz, value = map(float, re.match(r"Cursor: (\S+) Hz, (\S+)", said).groups())
    assert (hz, value) == (
        pytest.approx(159.155, abs=2e-3),
        pytest.approx(expected, rel=4e-3 if "db" in options else 1e-3),
    )


def test_the_density_is_welchs_and_integrating_needs_a_unit(tool, faultlens):
    _, found = tool("spectrum", NOISE, "--kind", "psd", "--lines", 512)
    assert found["value"][1:] == pytest.approx(
        reference.welch(NOISE, RATE, nperseg=1024)[1][1:], rel=1e-4
    )
    assert "needs a unit" in faultlens(
        "spectrum", "a.h5", "--quantity", "velocity", "--out", "x", code=2
    )
    assert "shaft speed" in faultlens("spectrum", "a.h5", "--axis", "orders", "--out", "x", code=2)


def test_peak_hold_keeps_what_the_mean_dilutes(tool):
    burst = sine(500) * (TIME < 2) + 1e-3 * NOISE
    assert tool("spectrum", burst, "--peak-hold")[1]["value"][500] == pytest.approx(1, rel=1e-3)
    assert tool("spectrum", burst)[1]["value"][500] < 0.5


def test_orders_harmonics_and_sidebands(tool):
    signal = sine(25.3) + sine(75.9, 0.25) + sine(600) + sine(575, 0.1) + sine(650, 0.05)
    said, found = tool(
        "spectrum", signal, "--axis", "orders", "--cursor", 25, "--harmonics", rpm=1518
    )
    assert "3×: 75.9 Hz, 3.000×, 0.25" in said
    assert found["order"][253] == pytest.approx(10)
    said, _ = tool("spectrum", signal, "--cursor", 601, "--sidebands", 25, "--peaks", 3)
    assert all(words in said for words in ("-1: 575 Hz, 0.1", "+2: 650 Hz, 0.05", "#3: 75.9 Hz"))


def test_a_baseline_is_brought_to_the_same_unit(tool, tmp_path):
    write_archive(tmp_path / "old.h5", sine(100, 500), unit="mg")
    _, found = tool("spectrum", sine(100), "--baseline", "old.h5", unit="g")
    assert (found["value"][100], found["baseline"][100]) == pytest.approx((1, 0.5), rel=1e-3)


def test_a_baseline_may_have_its_own_name_and_rate(tool, tmp_path):
    write_archive(tmp_path / "old.h5", sine(100), "earlier")
    own = "--baseline-signal", "earlier", "--baseline-rate", 2 * RATE
    _, found = tool("spectrum", sine(100), "--signal", "signal", "--baseline", "old.h5", *own)
    assert (found["value"].argmax(), found["baseline"].argmax()) == (100, 200)


def test_a_spectrum_with_no_output_prints_its_peaks(faultlens, tmp_path):
    write_archive(tmp_path / "a.h5", sine(100) + sine(700, 2))
    assert "#1: 700 Hz" in faultlens("spectrum", "a.h5")
    assert "need a cursor" in faultlens("spectrum", "a.h5", "--harmonics")
    assert "must end in .png" in faultlens("spectrum", "a.h5", "--out", "a.pdf", code=2)


def test_any_float32_is_written_so_that_it_reads_back_the_same(faultlens, tmp_path):
    values = np.random.default_rng(1).integers(2**32, size=5000, dtype=np.uint32).view(np.float32)
    values = np.float32([0.1, 0, -250, np.nan, *values[np.isfinite(values)]])
    write_archive(tmp_path / "a.h5", values)
    faultlens("convert", "a.h5", "--out", "a.csv")
    texts = [row["Channel 0"] for row in read_csv(tmp_path / "a.csv")]
    assert texts[:4] == ["0.1", "0.0", "-250.0", "nan"]
    assert np.array_equal(np.float32(texts), values, equal_nan=True)


def test_levels_and_the_zone_of_a_sine(tool):
    said, found = tool(
        "levels", [sine(159.155) + 5, sine(159.155, 0.3)], "--machine", "Large-Rigid", unit="g"
    )
    values = [found[name][0] for name in ("rms", "peak", "crest", "kurtosis", "velocity_mm_s")]
    assert values == pytest.approx([0.5**0.5, 1, 2**0.5, 1.5, 6.934], rel=1e-3)
    assert found["zone"] == ["C", "A"]
    assert "Zone C" in said


@pytest.mark.parametrize(
    ("options", "attributes", "cause"),
    [
        ("--machine large-rigid", {}, "no unit"),
        ("--machine large-rigid --filter 500 3000", {"unit": "g"}, "the filter cuts"),
        ("", {"unit": "g"}, "choose the kind of machine"),
        ("--machine large-rigid", {"unit": "g", "rate": 1500}, "does not reach 1,000 Hz"),
        ("--machine large-rigid --stop 1", {"unit": "g", "rpm": 300}, "down to 2 Hz"),
    ],
)
def test_no_zone_is_given_without_what_it_needs(tool, options, attributes, cause):
    said, found = tool("levels", sine(100), *options.split(), **attributes)
    assert (found["zone"], cause in said) == ([""], True)


@given(st.integers(0, 99), st.integers(1, 299), st.floats(-1e3, 1e3))
def test_levels_are_the_same_in_any_blocks_and_skip_what_is_missing(seed, cut, bias):
    values = (np.random.default_rng(seed).exponential(size=(1, 300)) + bias).astype(np.float32)
    values[0, :seed] = np.nan
    found = Moments.of(values[:, :cut]).with_more(values[:, cut:]).levels()
    centred = values[0, seed:].astype(float) - values[0, seed:].mean(dtype=float)
    assert found["rms"] == pytest.approx(centred.std())
    assert found["kurtosis"] == pytest.approx(np.mean(centred**4) / centred.var() ** 2)


def test_a_trend_follows_the_level_and_leaves_a_gap_empty(tool):
    signal = sine(100) * (1 + TIME // 1)
    signal[3 * RATE : 4 * RATE] = np.nan
    signal[9 * RATE :] = 0
    found = tool("trend", signal)[1]
    assert found["start_s"].tolist() == list(range(10))
    assert found["peak"] == pytest.approx(
        [1, 2, 3, np.nan, 5, 6, 7, 8, 9, np.nan], rel=1e-3, nan_ok=True
    )


def test_a_trend_gives_each_channel_its_own_unit(tool):
    said, _ = tool("trend", np.array([sine(100), sine(100, 2)]), unit=["g", "mm/s"])
    assert "Channel 0, RMS (g): 0.7071" in said
    assert "Channel 1, RMS (mm/s): 1.414" in said


def test_the_filter_passes_its_band_whole_and_without_delay(tool):
    _, found = tool(
        "convert",
        sine(50) + sine(700) + sine(3500),
        "--filter",
        300,
        1500,
        "--start",
        2,
        "--stop",
        3,
    )
    assert found["Channel 0"] == pytest.approx(sine(700)[2 * RATE : 3 * RATE], abs=1e-3)


def test_a_spectrogram_follows_a_tone_and_keeps_a_spike(tool):
    signal = np.where(TIME < 5, sine(500), sine(2000, 2))
    signal[77_777] = 1e5
    found = tool("spectrogram", signal, "--lines", 64, "--columns", 20)[1]
    values = found["value"].reshape(20, 65)
    assert (values[2, 8], values[15, 32]) == pytest.approx((1, 2), rel=1e-3)
    assert values[-1, 60] > 1000


def test_the_kurtogram_finds_the_impacts_and_no_lone_spike(tool):
    signal = gearbox("outer", 1500, 10)[0]
    signal[40_000] = 500
    found = tool("kurtogram", signal)[1]
    best = found["kurtosis"].argmax()
    assert found["low_hz"][best] < 2200 < found["high_hz"][best]
    found = tool("spectrum", gearbox("outer", 1500, 10), "--kind", "envelope", "--find-band")[1]
    assert found["value"].argmax() == 90


def test_the_cepstrum_finds_the_spacing_of_a_family(tool):
    said, _ = tool("cepstrum", sum(sine(40 * n) for n in range(1, 90)) + NOISE)
    assert said.startswith("25 ms: lines 40 Hz apart")


def test_a_6205_has_its_published_orders(faultlens):
    assert list(BEARINGS[0].orders.values()) == pytest.approx(
        [3.5848, 5.4152, 2.3567, 0.3983], abs=5e-5
    )
    said = faultlens("bearing", "--geometry", 8, 0.235, 1.245, 0, "--rpm", 1500, "--teeth", 21)
    assert all(hz in said for hz in ("81.12", "118.87", "525.000"))


@pytest.mark.parametrize("rpm", [900, 2100])
@pytest.mark.parametrize(
    ("state", "named"), [("inner", ["inner"]), ("outer", ["outer"]), ("healthy", []), ("rub", [])]
)
def test_the_bearing_check_names_the_race_or_none(tool, state, named, rpm):
    found = tool("bearing", gearbox(state, rpm, 10), "--bearing", "6205", rpm=rpm)[1]
    assert [
        fault for fault, flag in zip(found["fault"], found["named"], strict=True) if flag
    ] == named


def test_the_catalogue_is_edited_and_used(faultlens):
    faultlens("catalogue", "--bearing", "Mine", 10, 1, 5, 0)
    assert "4.0000" in faultlens("bearing", "--bearing", "mine")
    assert "No bearing has" in faultlens("catalogue", "--bearing", "Bad", 10, 5, 1, 0, code=2)
    assert "must rise" in faultlens("catalogue", "--machine", "Bad", 3, 2, 1, code=2)
    assert "Mine" not in faultlens("catalogue", "--remove", "MINE")


@pytest.mark.parametrize("suffix", ["h5", "csv"])
def test_what_is_converted_reads_back_the_same(faultlens, tmp_path, suffix):
    signal = np.float32([NOISE, sine(50)])[:, :3000]
    signal[0, 100:110] = np.nan
    write_archive(tmp_path / "a.h5", signal.T, "x", unit="g", channel_names=["=in", "out"])
    faultlens("convert", "a.h5", "--out", f"b.{suffix}")
    with open_recording(Source(tmp_path / f"b.{suffix}")) as back:
        assert np.array_equal(back.read(range(2), 0, 3000), signal, equal_nan=True)
        assert (back.sample_rate_hz, back.info.unit, back.info.channel_names) == (
            RATE,
            "g",
            ("=in", "out"),
        )
    assert "only hold as silence" in faultlens("convert", "a.h5", "--out", "b.wav", code=2)


def test_a_stack_converts_with_its_labels_and_a_sound_within_full_scale(faultlens, tmp_path):
    records = sine(100, 4).reshape(100, 800)
    write_archive(tmp_path / "a.h5", records, "records", beside={"labels": [1, 2] * 50})
    faultlens("convert", "a.h5", "--start", 0.1, "--stop", 0.4, "--out", "b.h5")
    with open_recording(Source(tmp_path / "b.h5")) as back:
        assert back.record_labels()[1].tolist() == [1, 0, 1]
    faultlens("convert", "a.h5", "--out", "b.wav")
    sound, rate = soundfile.read(tmp_path / "b.wav")
    assert (rate, sound) == (RATE, pytest.approx(sine(100), abs=1e-6))


@pytest.mark.parametrize(
    "command", ["convert", "spectrum", "spectrogram", "kurtogram", "cepstrum", "levels", "trend"]
)
def test_every_tool_draws_a_picture_and_refuses_a_dead_signal(faultlens, tmp_path, command):
    write_archive(tmp_path / "$a$.h5", NOISE[:9000])
    for suffix in ("png", "svg"):
        faultlens(command, "$a$.h5", "--out", f"p.{suffix}")
    assert min(struct.unpack(">II", (tmp_path / "p.png").read_bytes()[16:24])) > 400
    assert "$a$.h5" in (tmp_path / "p.svg").read_text("utf-8")
    write_archive(tmp_path / "dead.h5", np.full(9000, np.nan))
    faultlens(
        command,
        "dead.h5",
        "--out",
        "p.svg",
        code=0 if command in ("convert", "levels", "trend") else 2,
    )


def test_what_is_played_keeps_its_pitch_and_loses_its_bias(tmp_path):
    selection = Selection(Source(write_archive(tmp_path / "a.h5", sine(440, 1e-3) + 1)), 1, 2)
    sound = audible(selection, 44_100, Context())
    assert (len(sound), np.abs(np.fft.rfft(sound)).argmax()) == (44_100, 440)
    assert np.abs(sound).max() == pytest.approx(0.7)
