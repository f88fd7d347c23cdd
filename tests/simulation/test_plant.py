import numpy as np
import pytest
from scipy.signal import hilbert

from faultlens.core.context import Context
from faultlens.core.recording import Source
from faultlens.core.verdicts import Scanned, Status, Verdicts
from faultlens.io.archives import describe
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.jobs.simulate import PlantSpec, simulate_plant
from faultlens.simulation.background import background
from faultlens.simulation.events import CLASSES, event
from faultlens.simulation.plant import continuous, triggered_records
from faultlens.simulation.structure import POSITIONS_M, SAMPLE_RATE_HZ, propagate
from faultlens_resources import DEMO_MODEL
from support import Listener


def test_a_seed_gives_the_same_plant_and_another_seed_another():
    first, again, other = (np.stack(list(triggered_records(seed, CLASSES))) for seed in (1, 1, 2))
    assert first.shape == (7, 5000)
    assert np.array_equal(first, again)
    assert not np.allclose(first, other, atol=0.01)


def test_stretches_of_background_join_without_a_seam():
    joined = np.hstack([background(0, 0, 7001), background(0, 7001, 30_000)])
    assert joined == pytest.approx(background(0, 0, 30_000), abs=1e-6)


def test_the_background_holds_the_pumps_vane_tone():
    spectrum = np.abs(np.fft.rfft(background(0, 0, SAMPLE_RATE_HZ))).mean(0)
    assert spectrum.argmax() in (173, 174)


def arrivals_s(hz):
    time = np.arange(4000) / SAMPLE_RATE_HZ - 0.01
    burst = np.sin(2 * np.pi * hz * time) * np.exp(-((time / 0.001) ** 2))
    return np.abs(hilbert(propagate(burst, POSITIONS_M[0]))).argmax(1) / SAMPLE_RATE_HZ - 0.01


def test_far_sensors_hear_later_and_low_frequencies_later_still():
    distances_m = np.linalg.norm(POSITIONS_M - POSITIONS_M[0], axis=1)
    high, low = arrivals_s(12_000), arrivals_s(600)
    assert high == pytest.approx(distances_m / 3000, abs=2e-4)
    assert (low[1:] > 1.2 * high[1:]).all()


@pytest.mark.parametrize("name", CLASSES)
def test_each_class_varies_in_level_place_and_spectrum(name):
    random = np.random.default_rng(0)
    events = np.stack([event(name, random) for _ in range(25)])
    peaks = np.abs(events).max(2)
    power = np.abs(np.fft.rfft(events[np.arange(25), peaks.argmax(1)])) ** 2
    centroids = power @ np.arange(power.shape[1]) / power.sum(1)
    assert peaks.max() > 3 * peaks.max(1).min()
    assert len(set(peaks.argmax(1))) > 5
    assert centroids.max() > 1.4 * centroids.min()


def test_the_shipped_model_names_the_demos_events_and_flags_jam(tmp_path):
    source, heard = Source(simulate_plant(PlantSpec(tmp_path / "plant.h5"), Context())), Listener()
    assert describe(source).simulated
    summary = scan(ScanSpec((source,), DEMO_MODEL), heard.context)
    parts = heard.of(Scanned)
    verdicts = Verdicts.joined([part.verdicts for part in parts])
    names = np.array(parts[0].class_names)[verdicts.labels]
    ranking = np.argsort(-verdicts.novelty)[: summary.counts[Status.UNKNOWN]]
    said = np.where(np.isin(np.arange(len(names)), ranking), "unknown", names)
    assert np.mean(said == "Normal") > 0.9
    for _, happening in continuous(seed=0, seconds=14):
        loudest = np.abs(happening.samples).max(1).argmax()
        expected = {"Jam": "unknown"}.get(happening.label, happening.label)
        if expected not in ("Peak", "Other"):  # the faintest of these pass for known
            assert said[happening.start // 5000 * 13 + loudest] == expected
