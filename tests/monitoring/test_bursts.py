from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlens.core.assets import Limits, Machine, Sensor
from faultlens.core.stream import Block, Piece
from faultlens.monitoring.watcher import Watcher
from faultlens.simulation.background import background
from faultlens.simulation.events import event
from faultlens.simulation.feed import STREAM, sound
from faultlens.simulation.structure import POSITIONS_M, propagate
from monitored import events_of, stream_of, struck
from support import RATE, gearbox, machine

FAST = STREAM.sample_rate_hz
HITS = [0.3, 0.999, 2.5, 2.62, 3.97]
SIGNAL = struck(4, HITS)


def test_a_burst_is_one_event_with_every_channel_and_what_came_before():
    (found,) = events_of(signal := struck(3, [1.999], channels=3))
    assert found.start_s == pytest.approx(1.999, abs=2 / RATE)
    assert [channel for channel, _ in found.arrivals] == [0, 1, 2]
    assert [delay * RATE for _, delay in found.arrivals] == pytest.approx([0, 5, 10], abs=1)
    assert (found.channel, found.character) == (0, "mechanical")
    first = round(found.start_s * RATE) - found.capture.lead
    assert found.capture.lead > 50
    assert np.array_equal(found.capture.samples[0], signal[:, first : first + 800])


@settings(max_examples=15)
@given(st.integers(20, 20_000))
def test_events_do_not_depend_on_how_the_stream_is_cut(step):
    cut, whole = ([replace(e, time=0) for e in events_of(SIGNAL, step=n)] for n in (step, 10**6))
    assert cut == whole


@pytest.mark.parametrize(("gain", "bias"), [(1, 0), (1e-9, 0), (1e9, 0), (1, 2000)])
def test_nor_on_the_scale_or_a_bias(gain, bias):
    hits = [0.3, 0.999, 2.5, 3.9]
    found = events_of(
        struck(4, hits) * np.float32(gain) + bias, settings=Machine(limits=Limits(floor=0))
    )
    assert [each.start_s for each in found] == pytest.approx(hits, abs=1e-3)


def test_the_floor_keeps_a_quiet_sensors_ticks_out():
    assert not events_of(SIGNAL * np.float32(1e-4))


def test_impacts_10_db_above_the_background_are_caught():
    """By RMS over their loudest 5 ms, on the sensor that hears them best."""
    random, signal, apart = np.random.default_rng(2), background(2, 0, 52 * FAST), FAST // 4
    rms, starts = signal.std(1), 2 * FAST + apart * np.arange(200) + random.integers(0, 3000, 200)
    for start in starts:
        own = event("Impact", random)
        loudest = np.sqrt(
            np.lib.stride_tricks.sliding_window_view(own**2, 250, 1)[:, ::10].mean(-1).max(1)
        )
        signal[:, start : start + own.shape[1]] += own * 10**0.5 / (loudest / rms).max()
    found = np.array([each.start_s for each in events_of(signal, STREAM, FAST)])
    caught = np.abs(found - starts[:, None] / FAST).min(1) < 0.06
    print(caught.sum(), "caught of 200, in", len(found), "events")
    assert caught.sum() >= 198
    assert len(found) <= 202


def test_a_storm_is_not_learnt_as_background_even_if_it_is_there_from_the_start():
    found = events_of(sound("storm", 1, 2 * FAST, 17 * FAST), STREAM, FAST)
    assert 147 <= len(found) <= 150


def test_a_long_ring_down_is_one_event_and_a_strike_within_it_another():
    signal, since = machine("healthy", 5), np.arange(2 * RATE) / RATE
    signal[0, 2 * RATE : 4 * RATE] += 30 * np.exp(-since / 0.15) * np.sin(2 * np.pi * 1900 * since)
    assert len(events_of(signal)) == 1
    signal += struck(5, [2.4], channels=1, size=40) - machine("healthy", 5)
    assert [each.start_s for each in events_of(signal)] == pytest.approx([2, 2.4], abs=0.01)


def test_a_bearings_rhythm_is_background_and_a_step_in_level_is_learnt():
    assert not events_of(gearbox("outer", 1800, 5))
    signal = struck(12, [10], size=80)
    signal[:, 3 * RATE : 9 * RATE + 4000] *= 10
    signal[:, 9 * RATE + 4000 :] += 9 * machine("healthy", 2.5, 5, 2)
    step, hit = events_of(signal)
    assert (step.character, hit.character, round(hit.start_s)) == ("sustained", "mechanical", 10)


def test_missing_data_is_no_burst_and_hides_none_after_it():
    signal = struck(5, [4]) + 100
    signal[0, :100] = signal[:, 2 * RATE : 3 * RATE] = np.nan
    signal[1, 3 * RATE + 500] = np.inf
    assert [round(each.start_s, 2) for each in events_of(signal)] == [4]


@pytest.mark.parametrize(
    ("scene", "characters"),
    [("impact", {"mechanical"}), ("peak", {"pickup"}), ("check", {"pickup", "one_sensor"})],
)
def test_electrical_pickup_is_told_from_steel(scene, characters):
    found = events_of(sound(scene, 3, 0, 17 * FAST), STREAM, FAST)
    assert len(found) == 15
    assert sum(each.character in characters for each in found) >= 13


def test_the_region_holds_the_source_and_is_far_smaller_than_the_plant():
    random, signal, since = (
        np.random.default_rng(7),
        background(7, 0, 22 * FAST),
        np.arange(6000) / FAST,
    )
    sources = random.choice(POSITIONS_M, 40) + random.normal(0, 1.2, (40, 3))
    for number, place in enumerate(sources):
        heard = propagate(random.normal(size=6000) * np.exp(-since / 0.004), place)
        signal[:, (number + 4) * FAST // 2 :][:, :6000] += heard / np.abs(heard).max()
    regions = np.array([each.region_m for each in events_of(signal, STREAM, FAST)])
    inside = ((regions[..., 0] <= sources) & (sources <= regions[..., 1])).all(1)
    print(inside.sum(), "of 40 inside; median size", np.median(np.ptp(regions, axis=2), 0))
    assert inside.mean() >= 0.85
    assert np.median(np.ptp(regions, axis=2).prod(1)) < np.ptp(POSITIONS_M, axis=0).prod() / 4


def test_the_users_names_and_positions_are_used_and_sensors_on_a_pipe_give_a_stretch_of_it():
    sensors = [Sensor(name=f"S{n}", position_m=(3 * n, 0, 1)) for n in range(3)]
    (found,) = events_of(struck(3, [2], channels=3), settings=Machine(sensors=sensors))
    assert found.sensor == "S0"
    assert found.region_m[0][1] < 2
    assert found.region_m[1:] == ((0, 0), (1, 1))


def test_times_are_exact_after_30_days():
    stream, first = stream_of(2, 50_000), 30 * 86_400 * 50_000
    watcher, signal = Watcher(stream, Machine(), None), np.tile(machine("healthy", 2, 0, 2), 5)
    signal[:, 70_001:70_300] *= 30
    block = Block(stream, Piece("x"), first, signal, 1.8e9, np.nan, ends_run=True)
    (found,) = (each for each in watcher.take(block) if hasattr(each, "arrivals"))
    assert found.start_s * 50_000 - first == pytest.approx(70_001, abs=1.5)
