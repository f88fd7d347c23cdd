from functools import partial

import h5py
import numpy as np
import pytest

from faultlens.core.context import Context, Progress
from faultlens.core.errors import InputError
from faultlens.core.labels import Labelled
from faultlens.core.loss import LossPoint
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.core.verdicts import Scanned
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.jobs.train import TrainSpec, train
from faultlens.store.model_file import load_model
from support import QUICK_STEPS, Listener, machine, read_csv, share, write_archive


@pytest.fixture
def scanned(tmp_path, model):
    def scanned(*files, model=model):
        scan(ScanSpec(tuple(map(Source, files)), model, tmp_path / "out.csv"), Context())
        return read_csv(tmp_path / "out.csv")

    return scanned


@pytest.fixture
def learn_normal(tmp_path):
    def learn_normal(signal, context=None, **choices):
        labels = (Labelled(Source(write_archive(tmp_path / "normal.h5", signal)), "Normal"),)
        recipe = Recipe(**choices)
        train(TrainSpec(labels, tmp_path / "normal.flmodel", recipe), context or Context())
        return tmp_path / "normal.flmodel"

    return learn_normal


def novelties(rows):
    return [float(row["novelty"]) for row in rows]


def test_known_classes_are_named_and_a_new_one_is_flagged(rig, scanned, any_model):
    for name in ("healthy", "whine"):
        rows = scanned(rig / f"fresh-{name}.h5", model=any_model)
        assert share(rows, status="known", label=name) > 0.75
    knock = scanned(rig / "fresh-knock.h5", model=any_model)
    assert share(knock, status="unknown", channel="") > (
        0.7 if "ensemble" in any_model.name else 0.95
    )
    assert [float(row["start_s"]) for row in knock] == [index / 10 for index in range(60)]


ONE_CLASS_METHODS = [{}, {"method": "vae", "steps": QUICK_STEPS}]


@pytest.mark.parametrize("choices", ONE_CLASS_METHODS)
def test_one_class_is_enough(rig, scanned, learn_normal, choices):
    model = learn_normal(machine("healthy", 20), **choices)
    assert share(scanned(rig / "fresh-healthy.h5", model=model), status="known") > 0.85
    faults = scanned(rig / "fresh-whine.h5", rig / "fresh-knock.h5", model=model)
    assert share(faults, status="unknown", label="Normal") > 0.95


@pytest.mark.parametrize("per_channel", [False, True])
@pytest.mark.parametrize("choices", ONE_CLASS_METHODS)
def test_a_fault_on_one_sensor_of_three_is_found(
    tmp_path, scanned, learn_normal, per_channel, choices
):
    model = learn_normal(machine("healthy", 15, channels=3), per_channel=per_channel, **choices)
    signal = machine("healthy", 4, seed=5, channels=3)
    signal[1] = machine("knock", 4, seed=6)
    rows = scanned(write_archive(tmp_path / "a.h5", signal), model=model)
    if per_channel:
        assert [row["channel"] for row in rows] == ["0", "1", "2"] * 40
        assert share(rows[0::3] + rows[2::3], status="known") > 0.85
        rows = rows[1::3]
    assert len(rows) == 40
    assert share(rows, status="unknown") > 0.95


def test_a_verdict_owes_nothing_to_its_neighbours_its_unit_or_a_bias(tmp_path, scanned, any_model):
    scanned = partial(scanned, model=any_model)
    signal = np.hstack([machine(state, 1) for state in ("healthy", "knock", "whine")])
    whole = novelties(scanned(write_archive(tmp_path / "a.h5", signal, unit="g")))
    alone = write_archive(tmp_path / "b.h5", 1000 * signal[:, 8800:9600] + 500, unit="mg")
    assert novelties(scanned(alone)) == pytest.approx([whole[11]], rel=1e-3)


def test_bad_windows_are_invalid_with_their_reason(tmp_path, scanned):
    signal = machine("healthy", 0.45)
    signal[0, 900], signal[0, 1600:2400] = np.nan, 0
    signal[0, 2400:] = signal[0, 2400:].clip(-1, 1)
    rows = scanned(write_archive(tmp_path / "a.h5", signal))
    assert [row["reason"] for row in rows] == ["", "missing", "flat", "clipped"]
    assert [row["status"] == "invalid" for row in rows] == [False, True, True, True]


def test_a_stack_is_judged_record_by_record(tmp_path, scanned):
    records = np.vstack([machine(state, 0.25) for state in ("whine", "knock")])
    rows = scanned(write_archive(tmp_path / "a.h5", records, "records"))
    assert [(row["record"], row["start_s"]) for row in rows] == [
        ("0", "0.0"),
        ("0", "0.1"),
        ("1", "0.25"),
        ("1", "0.35"),
    ]
    assert share(rows[2:], status="unknown") == 1


def test_a_file_that_fails_midway_leaves_none_of_its_rows(rig, model, tmp_path):
    path = write_archive(tmp_path / "long.h5", machine("healthy", 800))

    def cut_once_under_way(event):
        if isinstance(event, Scanned) and "long.h5" in event.file:
            path.write_bytes(path.read_bytes()[:50_000])

    sources = Source(rig / "fresh-whine.h5"), Source(path), Source(rig / "fresh-knock.h5")
    summary = scan(ScanSpec(sources, model, tmp_path / "out.csv"), Context(cut_once_under_way))
    (failure,) = summary.failures
    assert "long.h5" in failure
    assert "cut short" in failure or "damaged" in failure
    assert sum(summary.counts.values()) == len(read_csv(tmp_path / "out.csv")) == 120


def test_training_is_seeded(learn_normal):
    first, again, other = (
        load_model(learn_normal(machine("healthy", 4), method="vae", steps=20, seed=seed)).arrays
        for seed in (3, 3, 4)
    )
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not np.array_equal(first["tails.means"], other["tails.means"])


def test_held_out_windows_shape_omega_and_nothing_else(learn_normal):
    signal = machine("healthy", 4)
    before = load_model(learn_normal(signal, method="vae", steps=20))
    signal[:, 24_000:] *= 30
    after = load_model(learn_normal(signal, method="vae", steps=20))
    changed = {name for name, old in before.arrays.items() if (old != after.arrays[name]).any()}
    assert changed == {"held_out_novelty", "fingerprints", "examples.levels_db"}
    assert after.manifest.threshold > before.manifest.threshold


def test_training_reports_a_falling_loss_and_warns_of_few_examples(learn_normal):
    heard = Listener()
    learn_normal(machine("healthy", 2), heard.context, method="vae", steps=60)
    losses, shares = heard.of(LossPoint), [progress.share for progress in heard.of(Progress)]
    assert losses[-1].total < 0.7 * losses[0].total
    assert shares == sorted(shares)
    assert "Only 5 windows could be held out, so up to 17%" in heard.notices


def test_a_dead_channel_is_named_as_the_cause(learn_normal):
    with pytest.raises(InputError, match=r"no usable window.*dead or flat \(Channel 1\)"):
        learn_normal(machine("healthy", 3, channels=2) * [[1], [0]])


def test_a_damaged_chunk_costs_only_its_own_windows(tmp_path, model):
    options = {"chunks": (1, 1600), "compression": "gzip"}
    path = write_archive(tmp_path / "a.h5", machine("healthy", 1), options=options)
    with h5py.File(path, "a") as file:
        file["signal"].id.write_direct_chunk((0, 3200), b"not gzip")
    summary = scan(ScanSpec((Source(path),), model, tmp_path / "out.csv"), Context())
    assert "parts of it are damaged" in summary.failures[0]
    reasons = [row["reason"] for row in read_csv(tmp_path / "out.csv")]
    assert reasons == [""] * 4 + ["missing"] * 2 + [""] * 4


def test_the_same_channels_in_another_order_are_refused(tmp_path, scanned):
    signal = machine("healthy", 3, channels=2)
    labels = (
        Labelled(Source(write_archive(tmp_path / "a.h5", signal, channel_names=["x", "y"])), "ok"),
    )
    train(TrainSpec(labels, tmp_path / "m"), Context())
    with pytest.raises(InputError, match="order y, x, but the model is for x, y"):
        scanned(
            write_archive(tmp_path / "b.h5", signal, channel_names=["y", "x"]), model=tmp_path / "m"
        )


def test_a_dataset_for_each_record_trains(tmp_path):
    records = {f"r{index}": machine("healthy", 0.1, index) for index in range(20)}
    path = write_archive(tmp_path / "a.h5", [1], "unused", beside=records | {"fs": 8000})
    labels = tuple(Labelled(Source(path, name), "ok") for name in records)
    (summary,) = train(TrainSpec(labels, tmp_path / "m", Recipe("vae", steps=2)), Context()).classes
    assert (summary.fitted_windows, summary.held_out_windows) == (15, 5)
