"""The default method, through files and the jobs."""

import numpy as np
import pytest

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.labels import Labelled
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.jobs.train import TrainSpec, train
from faultlens.store.model_file import read_manifest
from support import Listener, gearbox, machine, read_csv, share, write_archive


@pytest.fixture
def judge(tmp_path):
    def judge(model, signal, context=None, **attributes):
        source = Source(write_archive(tmp_path / "judged.h5", signal, **attributes))
        scan(ScanSpec((source,), model, tmp_path / "out.csv"), context or Context())
        return read_csv(tmp_path / "out.csv")

    return judge


@pytest.fixture
def learn(tmp_path):
    def learn(*examples, name="signal", **choices):
        labels = tuple(
            Labelled(Source(write_archive(tmp_path / f"{number}.h5", signal, name)), label)
            for number, (label, signal) in enumerate(examples)
        )
        train(TrainSpec(labels, tmp_path / "m", Recipe(**choices)), Context())
        return tmp_path / "m"

    return learn


@pytest.mark.parametrize(("rpm", "states_its_speed"), [(1500, True), (1800, True), (1500, False)])
def test_a_new_speed_is_not_taken_for_a_new_fault(geared_model, judge, rpm, states_its_speed):
    speed = {"rpm": rpm} if states_its_speed else {}
    for state in ("healthy", "inner", "outer"):
        rows = judge(geared_model, gearbox(state, rpm, 4, seed=99), **speed)
        assert share(rows, status="known", label=state) > 0.85
    assert share(judge(geared_model, gearbox("rub", rpm, 4, 99), **speed), status="unknown") > 0.85


@pytest.mark.parametrize(
    ("rpm", "is_outside"),
    [(1200, False), (-1500, False), (1550, False), (0, False), (1800, True), (2200, True)],
)
def test_a_speed_that_was_not_learnt_is_said(geared_model, judge, rpm, is_outside):
    heard = Listener()
    rows = judge(geared_model, gearbox("inner", abs(rpm) or 1500, 1), heard.context, rpm=rpm)
    assert share(rows, notes="outside_speeds") == is_outside
    assert ("(1200, 1500, 2100 rpm)" in heard.notices) == is_outside


def test_speeds_in_the_table_serve_as_well_as_in_the_files(geared_model, geared_rig, tmp_path):
    rows = ["File;RPM;Label"]
    for row in reversed(read_csv(geared_rig / "labels.csv")):
        rpm = row["condition"].split()[1]
        write_archive(tmp_path / row["file"], gearbox(row["label"], int(rpm), 1))
        rows.append(f"{row['file']};{rpm} rpm;{row['label']}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    manifest = train(TrainSpec(Source(tmp_path), tmp_path / "m"), Context())
    assert manifest.speeds_rpm == read_manifest(geared_model).speeds_rpm == (1200, 1500, 2100)


@pytest.mark.parametrize("rpm", [1500, 1800])
@pytest.mark.parametrize("state", ["healthy", "inner"])
def test_a_known_signature_at_a_far_higher_level_is_caught(geared_model, judge, state, rpm):
    signal = gearbox(state, rpm, 3, seed=98)
    assert not any("louder" in row["notes"] for row in judge(geared_model, 1.3 * signal, rpm=rpm))
    for gain in (10, 1000):
        rows = judge(geared_model, gain * signal, rpm=rpm)
        assert share(rows, status="unknown") == 1
        assert np.mean([row["label"] == state and "louder" in row["notes"] for row in rows]) > 0.8


def test_another_fault_that_is_loud_is_not_called_a_louder_known_one(geared_model, judge):
    rows = judge(geared_model, 10 * gearbox("rub", 1500, 3), rpm=1500)
    assert share(rows, status="unknown", notes="") > 0.9


@pytest.mark.parametrize("rate", [0.03, 0.1, 0.3])
def test_the_threshold_follows_the_false_unknown_rate(learn, judge, rate):
    model = learn(("ok", machine("healthy", 120)), false_unknown_rate=rate)
    rejected = share(judge(model, machine("healthy", 150, seed=1)), status="unknown")
    assert 0.4 * rate <= rejected <= rate + 0.015


def test_confidence_is_the_chance_of_being_right(learn, judge):
    def faint(seconds, seed):
        signal = machine("healthy", seconds, seed)
        return signal + np.float32(0.05) * np.sin(0.9 * np.arange(signal.shape[1]))

    model = learn(("plain", machine("healthy", 60)), ("faint", faint(60, 1)))
    signals = {"plain": machine("healthy", 60, 2), "faint": faint(60, 3)}
    answers = [(r, name) for name, signal in signals.items() for r in judge(model, signal)]
    confidence = np.array([float(row["confidence"]) for row, _ in answers])
    right = np.array([row["label"] == name for row, name in answers])
    assert 0.6 < right.mean() < 0.95
    for half in np.array_split(np.argsort(confidence), 2):
        assert confidence[half].mean() == pytest.approx(right[half].mean(), abs=0.05)


def test_a_class_of_few_examples_is_named_and_marked_provisional(learn, judge):
    model = learn(("ok", machine("healthy", 10)), ("knock", machine("knock", 0.5, 1)))
    assert [summary.provisional for summary in read_manifest(model).classes] == [False, True]
    knocks = judge(model, machine("knock", 4, 2))
    assert share(knocks, status="known", label="knock", notes="provisional") > 0.7
    assert share(judge(model, machine("healthy", 4, 3)), label="ok", notes="") == 1
    assert share(judge(model, machine("whine", 4, 4)), status="unknown") > 0.9


@pytest.mark.parametrize("seed", range(4))
def test_the_fewest_examples_allowed_still_catch_a_fault(learn, judge, seed):
    model = learn(("ok", machine("healthy", 0.5, seed)))
    assert share(judge(model, machine("whine", 2, 9)), status="unknown") == 1


@pytest.mark.parametrize("seed", [1, 9])
def test_snapshots_at_scattered_speeds_catch_a_fault_in_any_order(judge, tmp_path, seed):
    labels, thresholds = [], set()
    for number, rpm in enumerate(np.random.default_rng(seed).uniform(1400, 1600, 30)):
        signal = gearbox("healthy", rpm, 0.1, number)
        labels.append(
            Labelled(Source(write_archive(tmp_path / f"{number}.h5", signal, rpm=rpm)), "ok")
        )
    for order in (labels, labels[1::2] + labels[::2]):
        thresholds.add(
            round(train(TrainSpec(tuple(order), tmp_path / "m"), Context()).threshold, 3)
        )
    assert len(thresholds) == 1
    assert share(judge(tmp_path / "m", gearbox("outer", 1511, 2), rpm=1511), status="unknown") == 1


def test_spans_that_overlap_at_two_speeds_are_learnt_once(tmp_path):
    write_archive(tmp_path / "a.h5", machine("healthy", 6))
    rows = "file,label,rpm,start_s,stop_s\na.h5,ok,1500,0,4\na.h5,ok,1520,2.5,6"
    (tmp_path / "labels.csv").write_text(rows)
    assert (
        train(TrainSpec(Source(tmp_path), tmp_path / "m"), Context()).classes[0].fitted_windows
        == 60
    )


def test_many_channels_of_one_moment_are_not_many_examples(learn):
    with pytest.raises(InputError, match="too few moments"):
        learn(("ok", machine("healthy", 0.2, channels=40)), per_channel=True)
    model = learn(("ok", machine("healthy", 0.6, channels=40)), per_channel=True)
    assert read_manifest(model).classes[0].provisional


def test_files_that_do_not_differ_buy_no_allowance(learn, judge):
    def faint(seed):
        return machine("healthy", 6, seed) + 0.25 * np.sin(0.9 * np.arange(48_000))

    examples = [
        (state, machine(state, 6, seed)) for state in ("healthy", "knock") for seed in (1, 2)
    ]
    assert share(judge(learn(*examples), faint(5)), status="unknown") > 0.9


def test_a_faint_new_tone_is_caught(learn, judge):
    tone = 0.12 * np.sin(0.9 * np.arange(48_000))
    model = learn(("ok", machine("healthy", 12)))
    assert share(judge(model, machine("healthy", 6, 1) + tone), status="unknown") > 0.85


def test_bursts_are_told_apart_wherever_they_lie_in_their_records(learn, judge):
    def bursts(cycles_per_sample, count, seed):
        random = np.random.default_rng(seed)
        since = (np.arange(1024) - random.integers(80, 700, (count, 1))).clip(0)
        ringing = np.exp(-since / 60) * np.sin(2 * np.pi * cycles_per_sample * since)
        return random.uniform(4, 12, (count, 1)) * ringing + random.normal(0, 0.2, ringing.shape)

    model = learn(("low", bursts(0.08, 90, 0)), ("high", bursts(0.3, 90, 1)), name="records")
    assert (
        share(judge(model, bursts(0.3, 50, 2), name="records"), status="known", label="high") > 0.85
    )
    assert share(judge(model, bursts(0.19, 50, 3), name="records"), status="unknown") > 0.9


@pytest.mark.parametrize(
    ("samples", "channels"), [(32, 1), (33, 2), (199, 7), (128, 64), (40_000, 1)]
)
def test_any_shape_trains_and_any_level_scores(learn, judge, samples, channels):
    signal = machine("healthy", 12 * samples / 8000, channels=channels)
    model = learn(("ok", signal), window_s=samples / 8000)
    assert share(judge(model, signal), status="known") == 1
    for level in (1e-30, 1e37):
        rows = judge(model, signal * np.float32(level), rpm=900)
        assert share(rows, status="unknown") == 1
        assert np.isfinite([float(row[k]) for row in rows for k in ("novelty", "confidence")]).all()


def test_a_signal_that_never_varies_knows_itself(learn, judge):
    time = np.arange(16_000) / 8000
    model = learn(("tone", np.sin(2 * np.pi * 100 * time)))
    assert share(judge(model, np.sin(2 * np.pi * 100 * time)), status="known") == 1
    assert share(judge(model, np.sin(2 * np.pi * 700 * time)), status="unknown") == 1
