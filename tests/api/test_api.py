import os
import pickle
import subprocess
import sys
import threading
from datetime import date
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import faultlens.api as fl
from faultlens.simulation.transformers import simulated_laboratory_table
from support import RATE, machine, write_archive


def held(samples, **told):
    return fl.source(samples, sample_rate_hz=RATE, unit="g", **told)


def assert_like_the_file(table, file):
    written = pd.read_csv(file)
    dates = table.select_dtypes(["datetime", "datetimetz"])
    for name in dates:
        written[name] = pd.to_datetime(written[name], format="ISO8601")
    own = table.copy()
    for name in written:  # a cell of text that looks like a number is read back as one
        if written[name].dtype.kind in "if":
            own[name] = pd.to_numeric(own[name])
    assert len(written)
    pd.testing.assert_frame_equal(own[list(written)], written, check_dtype=False)


def test_importing_it_loads_no_slow_library_and_it_works_from_python_dash_c(rig, model):
    slow = "torch", "scipy", "pandas", "h5py", "pydantic", "matplotlib", "sklearn"
    code = (
        f"import sys, faultlens.api as fl; print([m for m in {slow} if m in sys.modules]);"
        "print(len(fl.scan(sys.argv[2:], sys.argv[1], jobs=2)))"
    )
    files = rig / "fresh-knock.h5", rig / "fresh-whine.h5"
    printed = subprocess.check_output([sys.executable, "-c", code, model, *files], text=True)
    assert printed.split() == ["[]", "120"]


def test_tables_are_those_that_the_commands_write(faultlens, rig, model):
    file, labels = rig / "fresh-knock.h5", rig / "fresh.csv"
    faultlens("scan", file, "--model", model, "--out", "v.csv", "--events", "e.csv", "--omega", 0.9)
    assert_like_the_file(fl.scan(file, model, omega=0.9), "v.csv")
    assert_like_the_file(fl.find_events(file, model, omega=0.9), "e.csv")
    printed = faultlens("explain", file, "--model", model, "--at", 1, "--out", "why.csv")
    assert f"{fl.explain(file, model, 1)}\n" == printed
    assert_like_the_file(fl.explain(file, model, 1).table, "why.csv")
    faultlens("evaluate", labels, "--model", model, "--out", "card", "--no-leave-out")
    assert_like_the_file(fl.evaluate(labels, model).table, "card/table.csv")
    assert_like_the_file(fl.evaluate(labels, model).curves, "card/curves.csv")


@pytest.mark.parametrize(
    ("tool", "words", "options"),
    [
        (fl.spectrum, "--kind envelope --find-band", {"kind": "envelope", "band_hz": "find"}),
        (fl.spectrum, "--quantity velocity --rms", {"quantity": "velocity", "rms": True}),
        (fl.spectrogram, "--lines 32", {"lines": 32}),
        (fl.kurtogram, "", {}),
        (fl.cepstrum, "--filter 100 3000", {"passband_hz": (100, 3000)}),
        (fl.bearing, "--bearing 6203", {"bearing": "6203"}),
        (fl.levels, "--machine large-rigid", {"machine": "large-rigid"}),
        (fl.trend, "--step 0.5 --show peak", {"step_s": 0.5, "show": "peak"}),
    ],
)
def test_each_tool_finds_what_its_command_does(faultlens, rig, tool, words, options):
    file, span = rig / "knock.h5", ("--start", 1, "--stop", 5, "--rpm", 1500)
    printed = faultlens(tool.__name__, file, *span, *words.split(), "--out", "out.csv")
    found = tool(fl.source(file, rpm=1500), 1, 5, **options)
    assert printed.startswith(str(found))
    assert_like_the_file(found.table, "out.csv")


@given(
    st.permutations(["records", "channels", "samples"]),
    st.tuples(st.integers(1, 4), st.integers(1, 3), st.integers(2, 9)),
    st.data(),
)
def test_an_array_reads_back_in_any_layout_and_is_left_unchanged(axes, shape, data):
    values = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
    timeline = values.swapaxes(0, 1).reshape(shape[1], -1).copy()
    stored = values.transpose([["records", "channels", "samples"].index(axis) for axis in axes])
    start = data.draw(st.integers(0, timeline.shape[1] - 1))
    stop = data.draw(st.integers(start + 1, timeline.shape[1]))
    own = fl.source(stored, sample_rate_hz=1, layout=",".join(axes), sensitivity_mv=500)
    np.testing.assert_array_equal(fl.read(own, start, stop).samples, 2 * timeline[:, start:stop])
    np.testing.assert_array_equal(values.ravel(), np.arange(values.size))


def test_an_array_gets_the_verdicts_and_events_of_its_file(tmp_path, model):
    samples = np.concatenate([machine("healthy", 3, 5), machine("knock", 4, 6)], axis=1)
    samples[0, 900:950] = np.nan
    file = write_archive(tmp_path / "same.h5", samples, unit="g")
    masked = np.ma.masked_equal(np.nan_to_num(samples.T.astype(float), nan=7), 7)
    for find in fl.scan, fl.find_events:
        own, of_file = (find(each, model).drop(columns="file") for each in (held(masked), file))
        pd.testing.assert_frame_equal(own, of_file)
        assert "unknown" in set(own.status)
    assert set(fl.scan([held(masked)] * 2, model).file) == {"array-0", "array-1"}
    assert fl.scan(held(masked), model).reason.dropna().tolist() == ["missing"]


def test_a_dataframe_of_samples_reads_as_its_file_does(tmp_path):
    samples = machine("knock", 1)[0].round(4)
    frame = pd.DataFrame({"time_s": np.arange(RATE) / RATE, "DE": samples, "NDE": 2 * samples})
    frame = frame.astype({"NDE": "Float64"})
    frame.loc[5, "NDE"] = pd.NA
    frame.to_csv(tmp_path / "same.csv", index=False)
    own, of_file = fl.read(held(frame)), fl.read(tmp_path / "same.csv")
    assert own.channel_names == of_file.channel_names == ("DE", "NDE")
    np.testing.assert_array_equal(own.samples, of_file.samples)
    assert fl.read(fl.source(held(frame), channel=1)).channel_names == ("NDE",)
    assert fl.read(held(frame.DE)).samples.shape == (1, RATE)


def test_a_dataframes_counter_speed_and_units_are_those_of_its_file(tmp_path):
    frame = pd.DataFrame({"index": range(RATE), "DE (m/s²)": machine("knock", 1)[0], "rpm": 1480})
    frame.to_csv(tmp_path / "same.csv", index=False)
    for data in (frame, tmp_path / "same.csv"):
        own = fl.source(data, sample_rate_hz=RATE)
        found = fl.read(own)
        assert (found.channel_names, found.units) == (("DE",), ("m/s²",))
        assert fl.signals(own)[0].rpm == 1480


def test_a_folder_is_scanned_as_files_or_as_a_timeline(model, tmp_path):
    (folder := tmp_path / "days").mkdir()
    for day in range(2):
        write_archive(folder / f"{day}.h5", machine("healthy", 1, day), unit="g")
    assert fl.scan(folder, model).start_s.max() == 0.9
    assert fl.scan(folder, model, timeline=True).start_s.max() == 1.9


def test_labels_and_files_can_come_from_a_dataframe(rig, model, tmp_path):
    labels = pd.read_csv(rig / "fresh.csv").assign(start_s=[None, 2, None])
    labels["file"] = [rig / name for name in labels.file]
    assert fl.evaluate(labels, model).table.windows.tolist() == [100, 60, 40, 60]
    assert len(fl.scan(labels.file[1:], model)) == 120


def test_arrays_are_told_apart_in_training_and_a_test_on_them_is_called_flattering(tmp_path):
    labels = {
        "healthy": [held(machine("healthy", 4, seed)) for seed in (1, 2)],
        "whine": held(machine("whine", 4, 3)),
    }
    manifest = fl.train(labels, model := tmp_path / "m.flmodel")
    assert manifest == fl.model_info(model)
    assert [own.fitted_windows >= 60 for own in manifest.classes] == [True, False]
    with pytest.warns(fl.Notice, match="were used to train") as caught:
        fl.evaluate(labels, model)
    assert caught[0].filename == __file__


def test_the_other_evaluations_agree_with_their_files(rig, model, tmp_path):
    labels = rig / "fresh.csv"
    rounds = fl.rounds(labels, order=["knock"], count=1).table
    assert rounds.query("kind == 'known'")["class"].tolist() == ["(all known)", "knock"]
    compared = fl.compare(labels, methods=["signature"], turns=1).table
    assert compared.kind.tolist() == ["nothing", "class"]
    assert "Confidence is off" in fl.report_card(labels, model, tmp_path / "card", leave_out=False)
    assert {own.name for own in (tmp_path / "card").iterdir()} == {"card.html", "card.json"}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda model: fl.scan(np.zeros(9000), model), "needs its rate"),
        (lambda model: fl.scan(held(np.zeros(9000, complex)), model), "no numeric"),
        (lambda model: fl.scan(pd.DataFrame({"x": [1.0]}), model), "needs its rate"),
        (lambda model: held(pd.DataFrame({"x": [1.0], "y": ["high"]})), "“y” does not hold"),
        (lambda model: fl.train(pd.DataFrame({"file": ["a"], "label": ["b"]}), "m"), "no file a"),
        (lambda model: fl.compare("labels.csv", methods=[]), "Allowed: auto"),
        (lambda model: fl.scan(held([]), model), "no numeric"),
        (lambda model: fl.scan(fl.source(np.ones(9000), sample_rate_hz=5), model), "one rate"),
        (lambda model: fl.scan(fl.source(np.ones(9000), sample_rate_hz=0), model), "sample rate"),
        (lambda model: fl.scan(held(np.ones(9000)), model, omega=2), "below 1"),
        (lambda model: fl.scan([], model), "no file"),
        (lambda model: fl.scan(held(np.ones(9000)), "lost.flmodel"), "lost.flmodel"),
        (lambda model: fl.train(held(np.ones(9000)), "m.flmodel"), "names no class"),
        (lambda model: fl.train({"a": []}, "m.flmodel"), "Nothing is labelled"),
        (lambda model: fl.spectrum(held(np.ones(9000)), taper="Hann"), "Allowed: hann"),
        (lambda model: fl.levels(held(np.ones(9000)), machine="big"), "large-rigid"),
        (lambda model: fl.forecast_chargers("log.csv", method="best"), "Allowed: hazard"),
        (lambda model: fl.Workspace("nowhere").events(), "holds no workspace"),
        (lambda model: fl.Workspace("w").set_machine("A", "file", "a.h5"), "kind cannot be"),
        (lambda model: fl.Workspace("w").set_machine("A", "replay", held([1])), "monitored"),
    ],
)
def test_bad_input_is_an_input_error_and_leaves_nothing(model, tmp_path, monkeypatch, call, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(fl.InputError, match=words):
        call(model)
    assert set(os.listdir()) <= {"home"}  # noqa: PTH208


def test_a_partial_scan_raises_with_the_rest(rig, model, tmp_path):
    files = [rig / "fresh-knock.h5", tmp_path / "lost.h5"]
    with pytest.raises(fl.PartlyScanned, match=r"lost\.h5") as caught:
        fl.scan_to_file(files, model, tmp_path / "v.csv")
    assert pickle.loads(pickle.dumps(caught.value)).result["unknown"] == 60


def test_progress_rises_only_inside_its_block(rig, model):
    shares = []
    with fl.watching(lambda share, activity: shares.append(share)):
        fl.scan(rig / "knock.h5", model)
    seen = list(shares)
    fl.scan(rig / "knock.h5", model)
    assert shares == sorted(seen)
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_monitor_is_stopped_from_its_callback_and_keeps_what_it_found(faultlens, rig, model):
    plant, stop, events = fl.Workspace("plant"), threading.Event(), []
    samples = np.concatenate([machine("healthy", 2), *[machine("knock", 10)] * 30], axis=1)
    file = write_archive(plant.folder.with_name("long.h5"), samples, unit="g")
    plant.set_machine("Pump", "replay", file, model=model, limits={"persistence_s": 1})
    plant.set_machine("pump", "replay", file, speed=10)

    def on_alarm(alarm):
        if alarm["kind"] == "unknown":
            stop.set()

    with fl.watching(stop=stop):
        plant.monitor("Pump", on_event=events.append, on_alarm=on_alarm)
    assert plant.events("Pump").id.tolist() == [event["id"] for event in events]
    assert "unknown" in set(plant.alarms().kind)
    assert plant.trends().start_s.max() < 200
    for name in "events", "alarms", "trends", "log":
        faultlens(name, "--workspace", "plant", "--out", f"{name}.csv")
        assert_like_the_file(getattr(plant, name)(), f"{name}.csv")
    assert fl.read(plant.save_waveform(events[0]["id"], "event.h5")).sample_rate_hz == RATE


def test_gases_from_a_dataframe_are_diagnosed_as_from_their_file(faultlens, tmp_path):
    (tmp_path / "lab.csv").write_text(text := simulated_laboratory_table(date(2026, 1, 1)))
    faultlens("dga", "diagnose", "lab.csv", "--out", "out.csv")
    frame = pd.read_csv(StringIO(text), parse_dates=["date"]).rename(columns={"H2": "first"})
    given = fl.table(frame.set_index("transformer"), columns={"H2": "first"})
    assert_like_the_file(fl.diagnose_gases(given).reset_index(), "out.csv")


def test_diagnoses_join_to_their_dataframe_whatever_rows_are_left_out():
    frame = pd.DataFrame(
        {"H2": [12, None, "x", 95], "CH4": [6, None, 1, 480], "C2H4": [3, None, 1, 910]},
        index=[40, 30, 20, 10],
    ).assign(C2H6=[4, None, 1, 140], C2H2=[0, None, 0, 6])
    frame["remark"] = ["two\nlines", None, "", "last"]
    with pytest.warns(fl.Notice, match="not a number"):
        joined = frame.join(fl.diagnose_gases(frame)[["diagnosis", "problem"]])
    assert joined.diagnosis.dropna().to_dict() == {40: "NF", 10: "T3"}
    assert joined.problem.dropna().to_dict() == {20: "H2 is “x”, not a number."}


def test_chargers_are_ranked_and_backtested_as_by_the_commands(faultlens):
    faultlens("chargers", "demo", "--out", ".", "--size", 12, "--days", 150)
    log, faults, orders = (
        "simulated-alarms.csv",
        "simulated-faults.txt",
        "simulated-work-orders.csv",
    )
    words = log, "--faults", faults, "--maintenance", orders
    faultlens("chargers", "forecast", *words, "--out", "ranked.csv")
    ranking = fl.forecast_chargers(log, faults=faults, maintenance=pd.read_csv(orders))
    assert_like_the_file(ranking, "ranked.csv")
    first = (ranking.date[0] - pd.Timedelta(days=30)).date()
    printed = faultlens("chargers", "backtest", *words, "--from", first, "--out", "daily.csv")
    found = fl.backtest_chargers(log, faults=faults, maintenance=orders, first_day=first)
    assert found.text in printed
    assert_like_the_file(found.daily, "daily.csv")
