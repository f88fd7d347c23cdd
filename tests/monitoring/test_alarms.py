"""From recordings to alarms, through the command line."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from faultlens.core.site_time import stated_time
from monitored import starts_of, struck, table_of
from support import RATE, machine, read_csv, write_archive


@pytest.fixture
def replay(faultlens, tmp_path):
    def replay(signal, *options, name="a.h5", **attributes):
        write_archive(tmp_path / name, signal.astype(np.float32), unit="g", **attributes)
        faultlens("monitor", name, "--fast", "--workspace", "ws", *options)
        return [table_of(tmp_path / "ws", table) for table in ("events", "alarms")]

    return replay


def joined(*parts):
    return np.concatenate(
        [machine(state, seconds, seed) for seed, (state, seconds) in enumerate(parts, 30)], 1
    )


def test_a_healthy_machine_raises_nothing(replay, model):
    assert replay(machine("healthy", 120, 9), "--model", model) == [[], []]


def test_an_impact_alarms_without_a_model_and_says_what_where_when_and_what_to_do(
    replay, faultlens
):
    faultlens("workspace", "--workspace", "ws", "--time-zone", "Asia/Shanghai")
    options = "--asset", "=Feed pump", "--sensor", 0, "Drive end"
    (event,), (alarm,) = replay(struck(4, [2.5]), *options, start_time="2027-01-02T08:00:00")
    assert (event["status"], event["channel"], event["asset"]) == ("", "0", "'=Feed pump")
    assert event["time_utc"].startswith("2027-01-02T00:00:02.50")
    assert (alarm["kind"], alarm["start_s"], alarm["replayed"]) == ("impact", event["start_s"], "1")
    for words in (
        "large impact",
        "Feed pump (replay): Drive end",
        "since 2027-01-02 08:00:02 CST",
        "call",
    ):
        assert words in alarm["message"]


def test_small_bursts_alarm_only_by_their_rate(replay):
    events, alarms = replay(struck(30, [2, 8, 14, 20, 21, 22, 23.5], size=2.2), "--impact-db", 30)
    assert len(events) == 7
    assert [(a["kind"], round(float(a["start_s"]), 1)) for a in alarms] == [("rate", 23.5)]


def test_a_storm_is_one_alarm_whatever_else_it_sets_off(faultlens, tmp_path):
    faultlens(
        "monitor",
        "demo:storm",
        "--fast",
        "--seconds",
        14,
        "--level-rms",
        0.035,
        "--workspace",
        "ws",
    )
    (alarm,), events = (table_of(tmp_path / "ws", name) for name in ("alarms", "events"))
    assert len(events) == 120
    assert (alarm["kind"], alarm["count"], alarm["simulated"]) == ("rate", "120", "1")
    assert float(events[int(alarm["largest_event"]) - 1]["peak"]) == max(
        float(e["peak"]) for e in events
    )


def test_a_model_that_calls_impacts_normal_does_not_silence_them(replay, faultlens, tmp_path):
    write_archive(tmp_path / "n.h5", struck(30, np.arange(0.01, 30, 0.1), 5, 1))
    faultlens("train", "n.h5", "--label", "Normal", "--false-unknown", 0.005, "--out", "m.flmodel")
    signal = struck(4, [2.01], channels=1)
    (event,), (alarm,) = replay(signal, "--model", "m.flmodel", "--no-steady", "--stopped-rms", 0)
    assert (event["status"], event["label"], alarm["causes"]) == ("known", "Normal", "impact")


def test_steady_machines_are_judged_by_persistence(replay, model):
    signal = joined(
        ("healthy", 10), ("whine", 1), ("healthy", 9), ("whine", 10), ("knock", 10), ("healthy", 5)
    )
    events, (alarm,) = replay(signal, "--model", model, "--no-bursts")
    assert [(e["kind"], e["status"], round(float(e["start_s"]))) for e in events] == [
        ("steady", "known", 20),
        ("steady", "unknown", 30),
    ]
    assert (events[0]["label"], events[0]["model_version"]) == ("whine", "1")
    assert (alarm["causes"], alarm["state"]) == ("fault unknown", "cleared")
    assert 22 < float(alarm["start_s"]) < 23


def test_a_harmless_class_raises_nothing(replay, model):
    assert replay(machine("whine", 8, 7), "--model", model, "--harmless", "WHINE") == [[], []]


@pytest.mark.parametrize("coast_s", [0.01, 4, 20])
def test_a_stopped_machine_is_neither_unknown_nor_dead(replay, model, tmp_path, coast_s):
    knots = np.cumsum([0, 10, coast_s, 25, coast_s, 10])
    signal = machine("healthy", knots[-1], 3)
    gain = 10 ** np.interp(np.arange(signal.shape[1]) / RATE, knots, [0, 0, -2, -2, 0, 0])
    assert replay(signal * gain, "--model", model)[1] == []
    assert "1" in [point["stopped"] for point in table_of(tmp_path / "ws", "trends")]


@pytest.mark.parametrize(
    ("kind", "spoil"),
    [
        ("dead", np.zeros_like),
        ("dead", lambda own: own / 300),
        ("clipped", lambda own: own.clip(-0.9, 0.9)),
        ("gap", lambda own: own * np.nan),
    ],
)
def test_a_bad_channel_has_an_alarm_of_its_own_which_clears(replay, kind, spoil):
    signal = machine("healthy", 25, channels=3)
    signal[1, 5 * RATE : 10 * RATE] = spoil(signal[1, 5 * RATE : 10 * RATE])
    alarms = replay(signal)[1]
    assert [(a["kind"], a["channel"], a["state"]) for a in alarms] == [(kind, "1", "cleared")]


def test_levels_and_zones(replay, tmp_path):
    """1 g peak at 159.155 Hz is 6.934 mm/s RMS."""
    time = np.arange(30 * RATE) / RATE
    signal = np.interp(time, [0, 10, 12, 30], [0.3, 0.3, 1, 1]) * np.sin(1000 * time)
    signal = signal + np.random.default_rng(0).normal(0, 0.005, (1, len(time)))
    alarms = replay(signal, "--machine", "large-rigid", "--level-rms", 0.6)[1]
    by_kind = {alarm["kind"]: alarm for alarm in alarms}
    assert sorted(by_kind) == ["level", "zone"]
    assert "zone C: 6.9 mm/s" in by_kind["zone"]["message"]
    last = table_of(tmp_path / "ws", "trends")[-1]
    assert [float(last[n]) for n in ("rms", "velocity_mm_s")] == pytest.approx(
        [0.7071, 6.934], 0.005
    )


def test_inhibiting_records_events_and_still_tells_of_dead_sensors(replay, faultlens, tmp_path):
    replay(machine("healthy", 2), "--asset", "Rods")
    assert "reason" in faultlens("inhibit", "Rods", "--for", "1h", "--workspace", "ws", code=2)
    faultlens(
        "inhibit", "rods", "--for", "1h", "--reason", "Rod test", "--by", "Kim", "--workspace", "ws"
    )
    signal = struck(6, [2], channels=3)
    signal[2] = 0
    (event,), (alarm,) = replay(signal, "--asset", "Rods", name="b.h5")
    assert (event["inhibited"], alarm["kind"]) == ("1", "dead")
    faultlens("inhibit", "Rods", "--end", "--workspace", "ws")
    assert replay(struck(4, [3], 1), "--asset", "Rods", name="c.h5")[1][-1]["kind"] == "impact"
    (entry,) = (e for e in table_of(tmp_path / "ws", "log") if e["action"] == "inhibited")
    assert (entry["who"], entry["detail"][-8:]) == ("Kim", "Rod test")


def test_shelving_takes_in_repeats_until_something_worse_comes(replay, faultlens):
    def state_after(size, seed):
        (alarm,) = replay(struck(4, [2], seed, size=size), "--asset", "A", name=f"{seed}.h5")[1]
        return alarm["state"], alarm["count"]

    assert state_after(8, 0) == ("active", "1")
    faultlens("acknowledge", 1, "--workspace", "ws")
    assert state_after(8, 1) == ("acknowledged", "2")
    faultlens("shelve", 1, "--for", "8h", "--reason", "Known rattle", "--workspace", "ws")
    assert state_after(9, 2) == ("shelved", "3")
    assert state_after(40, 3) == ("active", "4")


def test_a_scan_lists_the_same_events_as_a_monitor(replay, faultlens, model, tmp_path):
    signal = np.concatenate([struck(6, [1.5, 4.05], channels=1), machine("whine", 6, 4)], 1)
    events = replay(signal, "--model", model)[0]
    faultlens("scan", "a.h5", "--model", model, "--out", "w.csv", "--events", "e.csv")
    scanned = read_csv(tmp_path / "e.csv")
    assert [e["kind"] for e in scanned] == ["burst", "burst", "steady"]
    for one, other in zip(scanned, events, strict=True):
        assert all(one[name] == other[name] for name in ("start_s", "status", "label", "peak"))


def test_a_replay_is_not_stored_twice_and_a_slip_leaves_nothing(replay, faultlens, model, tmp_path):
    replay(struck(4, [2]))
    faultlens("monitor", "a.h5", "--fast", "--workspace", "ws")
    assert starts_of(tmp_path / "ws") == [2]
    faultlens("monitor", "a.h5", "--fast", "--again", "--workspace", "ws")
    assert starts_of(tmp_path / "ws") == [2, 2]
    write_archive(tmp_path / "no-rate.h5", struck(1, []), rate=None)
    for words, cause in (
        (["absent.h5"], "absent.h5: "),
        (["no-rate.h5"], "sample rate"),
        (["a.h5", "--model", model], "channel count is 2"),
        (["a.h5", "--rate-s", "-1"], "rate_s cannot be -1"),
        (["demo"], "length in seconds"),
        (["mqtt://127.0.0.1/a"], "no end"),
    ):
        assert cause in faultlens("monitor", *words, "--fast", "--workspace", "ws", code=2)
    assert len(faultlens("asset", "--workspace", "ws").splitlines()) == 1
    assert "no workspace" in faultlens("events", "--workspace", "x", "--out", "e.csv", code=2)
    assert "never" in faultlens("events", "--workspace", "ws", "--out", "ws/workspace.db", code=2)


def test_times_are_right_across_daylight_saving(replay, faultlens):
    faultlens("workspace", "--workspace", "ws", "--time-zone", "Europe/Berlin")
    events = replay(struck(5, [1.5, 3.5]), start_time="2026-10-25T00:59:58Z")[0]
    assert [e["time_site"][11:19] + e["time_site"][-6:] for e in events] == [
        "02:59:59+02:00",
        "02:00:01+01:00",
    ]
    assert [datetime.fromisoformat(e["time_site"]).astimezone(UTC).hour for e in events] == [0, 1]


def test_an_events_waveform_is_an_archive_like_any_other(replay, faultlens):
    replay(struck(4, [2]))
    faultlens("waveform", 1, "--workspace", "ws", "--out", "one.h5")
    assert "2 channels, 0.1 s, 8,000 Hz, g" in faultlens("info", "one.h5")


@pytest.mark.parametrize(
    ("rate", "each_s", "counted"), [(2000, 0.1, True), (6400, 0.1, True), (25_600, 0.022, False)]
)
def test_a_storm_alarms_at_any_rate_for_as_long_as_it_lasts(replay, rate, each_s, counted):
    time = np.arange(80 * rate) / rate
    ring = 50 * np.exp(-(time % each_s) / 0.002) * np.sin(0.6 * np.pi * rate * (time % each_s))
    events, (alarm,) = replay(
        np.random.default_rng(0).normal(size=(1, len(time))) + ring * (time >= 5), rate=rate
    )
    assert alarm["state"] == "active"
    assert not counted or (alarm["kind"], len(events)) == ("rate", pytest.approx(750, abs=5))


@pytest.mark.parametrize(
    ("gain", "seconds", "kinds"), [(3, 20, []), (50, 20, []), (20, 0.3, ["impact"])]
)
def test_a_new_load_is_no_impact_but_a_long_bang_is(replay, gain, seconds, kinds):
    signal = np.random.default_rng(0).normal(size=(2, 12 * RATE))
    signal[:, 4 * RATE : round((4 + seconds) * RATE)] *= gain
    (event,), alarms = replay(signal)
    assert event["character"] == "sustained"
    assert [(a["kind"], a["largest_event"]) for a in alarms] == [(kind, "1") for kind in kinds]


def test_a_coarse_converters_stop_is_a_stop_and_its_rails_are_clipping(replay):
    signal = machine("healthy", 30, channels=2) * 20
    fade = 10 ** np.interp(np.arange(30 * RATE) / RATE, [8, 12], [0, -3])
    stopped = (signal * fade).round()
    stopped[0, 20 * RATE] = 1
    assert replay(stopped) == [[], []]
    signal[1, 9 * RATE :] = 32_767 * np.sign(signal[1, 9 * RATE :])
    assert "clipped" in [alarm["kind"] for alarm in replay(signal.round(), name="b.h5")[1]]


def test_the_hour_that_comes_twice_is_told_by_when_it_was_written():
    zone, first = ZoneInfo("Europe/Berlin"), datetime(2026, 10, 25, 0, 30, tzinfo=UTC).timestamp()
    found = [
        stated_time("2026-10-25T02:30", zone, first + late) - first for late in (10, 3610, 1e6)
    ]
    assert found == [0, 3600, 0]
