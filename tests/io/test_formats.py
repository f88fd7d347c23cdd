"""Each format is written by its own usual library, and must read back as the same signal."""

import gzip
import pickle
import tracemalloc

import h5py
import numpy as np
import pandas as pd
import pytest
import soundfile
from nptdms import ChannelObject, GroupObject, TdmsWriter

from faultlens.core.cache import trim_cache
from faultlens.core.context import Context
from faultlens.core.errors import Cancelled, InputError
from faultlens.core.home import home
from faultlens.core.recording import Source
from faultlens.io.archives import describe, open_recording, survey
from faultlens.io.formats.copying import write_mirror
from faultlens.jobs.info import list_signals
from signal_files import DATA, RATE, WRITERS
from support import Listener, write_archive


def read(path, **told):
    with open_recording(Source(path, **told)) as recording:
        return recording.info, recording.read(recording.channels, 0, recording.info.total_samples)


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_signal(tmp_path, name):
    WRITERS[name](tmp_path / name)
    info, values = read(tmp_path / name)
    assert info.sample_rate_hz == RATE
    assert values == pytest.approx(DATA, abs=1e-6)
    assert info.channel_names in ((), ("left", "right"))
    assert read(tmp_path / name, channel=1)[1] == pytest.approx(DATA[1:], abs=1e-6)


@pytest.mark.parametrize(
    "name", ["a.mat", "a.tdms", "binary.unv", "a.WAV", "a.npy", "a.npz", "a.csv.gz", "a.xlsx"]
)
def test_damage_is_a_clear_error_or_still_a_signal(tmp_path, name):
    WRITERS[name](tmp_path / name)
    whole, random, refused = (tmp_path / name).read_bytes(), np.random.default_rng(0), 0
    for trial in range(12):
        damaged = bytearray(whole[: random.integers(8, 200)] if trial % 2 else whole)
        for place in random.integers(0, min(300, len(damaged)), 3):
            damaged[place] ^= 0xFF
        (path := tmp_path / f"{trial}-{name}").write_bytes(damaged)
        try:
            assert read(path, sample_rate_hz=RATE, signal=survey(path).signals[0].path)[1].size
        except InputError as error:
            refused += path.name in str(error)
    assert refused


def table(tmp_path, text, name="t.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def rows(form, count=40):
    return "".join(
        form.format(t=n / 1000, n=n, x=(n * 7 % 11 - 5) / 10) + "\n" for n in range(count)
    )


def test_a_title_remarks_units_and_a_footer_are_understood(tmp_path):
    head = "Pump 7\n\nSample rate: 2.5 kHz\nRPM,1480\nDrive end,Fan end\n(g),mm/s\n"
    info, values = read(
        table(tmp_path, head + rows("{x},{x}", 20) + ",\n\n" + rows("{x},{x}", 20) + "END\n")
    )
    assert (info.sample_rate_hz, info.rpm, info.channel_names) == (
        2500,
        1480,
        ("Drive end", "Fan end"),
    )
    assert [info.unit_of(channel) for channel in (0, 1)] == ["g", "mm/s"]
    assert values.shape == (2, 40)
    assert np.isfinite(values).all()


def test_lost_rows_and_empty_cells_are_missing_and_never_silence(tmp_path):
    lines = rows("{t},{x},{x}", 100).splitlines()
    lines[50] = "0.05,,#N/A"
    info, values = read(table(tmp_path, "\n".join(lines[:20] + lines[30:])))
    assert info.sample_rate_hz == 1000
    assert np.flatnonzero(np.isnan(values).all(0)).tolist() == [*range(20, 30), 50]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (rows("{x}"), "does not state its sample rate"),
        (rows("{n},{x}"), "does not state its sample rate"),
        (rows("{x},{t}"), "1000 Hz .*if in seconds.*1e\\+06 Hz .*if in milliseconds"),
        ("time,x\n" + "".join(f"{n / 20},{n % 7}\n" for n in range(40)), "if in milliseconds"),
        ("time,x\n" + "".join(f"{n * n / 1e4},{n % 7}\n" for n in range(40)), "does not state"),
        (
            rows("{t},{x}") + "0.04,about 3\n" + rows("{t},{x}", 3),
            "line 41: “about 3” is not a number",
        ),
        ("12,5\n11,25\n13,75\n12,5\n" * 9, "decimal comma, or two columns"),
        ("Dear all,\nthe pump is fine.\n", "no table of numbers"),
        ("t,x\n0,about 3\n" + rows("{t},{x}"), "line 2: “about 3” is not a number"),
        (rows("{t},{x}") + "0.04,3 mg\n", "line 41: the unit of “3 mg” does not fit"),
        ("t,x\n" + rows("{t},{n}0m") + "0.04,1.2\n", "line 42: the unit of “1.2” does not fit"),
        ("t,x\n" + rows("{t},{x} g") + "0.04,3 V\n", "line 42: the unit of “3 V” does not fit"),
        ("t;x\n" + rows("{t};{n},5") + "0.04;1.2.5\n", "line 42: “1.2.5” is not a number"),
        ("t;x\n" + rows("{t};{x}").replace(".", ",") + "0,04;1 2\n", "“1 2” is not a number"),
        ("time,x\n" + "".join(f"{46000 + n / 86400},{n % 7}\n" for n in range(40)), "days"),
        ("Angle (deg),x\n" + rows("{t},{x}"), "does not state"),
        (
            "t1,x,t2,y\n" + rows("{t},{x},{n}.5,{x}").replace(".5,", "e-2,"),
            "columns of times differ",
        ),
        ("", "is empty"),
    ],
)
def test_what_is_in_doubt_is_never_guessed(tmp_path, text, said):
    with pytest.raises(InputError, match=f"t.csv: .*{said}"):
        read(table(tmp_path, text))


def test_a_lost_first_value_does_not_make_its_row_a_header(tmp_path):
    info, values = read(table(tmp_path, "t,x (g)\n-0.001,#DIV/0!\n" + rows("{t},{x}")))
    assert (info.unit, np.isnan(values[0]).tolist()) == ("g", [True] + [False] * 40)


@pytest.mark.parametrize("header", ["A,R,T", "Id,Iq,T (g)"])
def test_a_channel_is_not_dropped_for_its_name(tmp_path, header):
    assert describe(Source(table(tmp_path, f"{header}\n" + rows("{x},{x},{x}")))).channels == 3


def test_a_slow_channel_is_not_taken_for_a_clock(tmp_path):
    slow = np.sin(np.arange(20_000) / 40_000)
    assert (
        describe(Source(write_archive(tmp_path / "a.h5", [slow, slow[::-1] ** 2], "x"))).channels
        == 2
    )


def test_rows_and_channels_that_pandas_writes_empty_are_missing(tmp_path):
    frame = pd.DataFrame(np.tile(DATA.T, (3, 1)), columns=["x", "late"])
    frame.iloc[:1200, 1] = frame.iloc[1500:1550] = np.nan
    frame.to_csv(tmp_path / "t.csv", index=False)
    assert np.isnan(read(tmp_path / "t.csv", sample_rate_hz=RATE)[1]).sum(1).tolist() == [50, 1250]


def test_each_tdms_group_keeps_its_own_rate(tmp_path):
    with TdmsWriter(tmp_path / "a.tdms") as writer:
        for name, rate in (("a", 10_000), ("b", 500)):
            writer.write_segment(
                [GroupObject(name, {"Sample Rate": rate}), ChannelObject(name, "T", DATA[0])]
            )
    assert [info.sample_rate_hz for info in survey(tmp_path / "a.tdms").signals] == [10_000, 500]


def test_a_folder_never_mixes_channels_of_other_names(tmp_path):
    for number, header in enumerate(("t,x,y", "t,x,y", "t,y,x")):
        table(tmp_path, f"{header}\n" + rows("{t},{x},{x}"), f"{number}.csv")
    assert describe(Source(tmp_path)).left_out == ("2.csv",)


def test_a_sensitivity_turns_volts_into_the_unit(tmp_path):
    volts = table(tmp_path, "t,x (mV)\n" + rows("{t},{x}"))
    info, values = read(volts, sensitivity_mv=100)
    assert (info.unit, values[0, 0]) == ("g", pytest.approx(-0.005))
    with pytest.raises(InputError, match="takes no sensitivity"):
        read(write_archive(tmp_path / "a.h5", DATA, unit="g"), sensitivity_mv=100)


def test_pickled_objects_are_never_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array([pickle.dumps(1), None], object))
    with pytest.raises(InputError, match="unsafe"):
        read(tmp_path / "a.npy")


def test_links_lead_to_their_signals_and_cycles_nowhere(tmp_path):
    write_archive(tmp_path / "far.h5", DATA, "run/x", rate=RATE)
    with h5py.File(tmp_path / "far.h5", "a") as file:
        file["run/back"] = h5py.ExternalLink("near.h5", "/")
    with h5py.File(tmp_path / "near.h5", "w") as file:
        file["there"], file["latest"] = (
            h5py.ExternalLink("far.h5", "/run"),
            h5py.SoftLink("/there/x"),
        )
        file["lost"] = h5py.ExternalLink("gone.h5", "/x")
    assert [info.path for info in survey(tmp_path / "near.h5").signals] == ["there/x"]
    assert read(tmp_path / "near.h5", signal="latest")[1] == pytest.approx(DATA)


def test_nesting_past_the_limit_is_refused(tmp_path):
    assert describe(Source(write_archive(tmp_path / "a.h5", DATA, "g/" * 60 + "x"))).channels == 2
    with pytest.raises(InputError, match="nest more than 64"):
        survey(write_archive(tmp_path / "b.h5", DATA, "g/" * 70 + "x"))


def test_a_copy_follows_its_file_and_comes_back_when_the_cache_drops_it(tmp_path):
    path = table(tmp_path, rows("{t},{x}"))
    first = read(path)[0].mirror
    info, values = read(table(tmp_path, rows("{t},{x}", 50)))
    assert values.shape == (1, 50)
    trim_cache(keep=first, most_bytes=0)
    assert list((home() / "cache").iterdir()) == [first]
    assert read(path)[0] == info


def test_a_long_import_can_be_cancelled(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(rows("{t},{x}").encode()))
    with pytest.raises(Cancelled):
        survey(tmp_path / "a.gz", Context(is_cancelled=lambda: True))
    assert read(tmp_path / "a.gz")[1].shape == (1, 40)


def test_an_import_cancelled_while_it_writes_leaves_no_draft(tmp_path):
    np.save(tmp_path / "a.npy", np.zeros((2, 2**24), np.float32))
    with pytest.raises(Cancelled):
        survey(tmp_path / "a.npy", Context(is_cancelled=lambda: any(tmp_path.rglob("*.part"))))
    assert not list(tmp_path.rglob("*.part"))


def test_a_folder_is_one_timeline_in_order_of_time(tmp_path):
    folder = tmp_path / "pump"
    folder.mkdir()
    for day, (unit, scale, count) in {
        10: ("g", 1, 600),
        9: ("mg", 1000, 500),
        11: ("g", 1, 600),
    }.items():
        start = f"2026-03-{day:02}T00:00:00"
        write_archive(
            folder / f"{20 - day}.h5",
            day * scale + 0 * DATA[:, :count],
            unit=unit,
            start_time=start,
        )
    write_archive(folder / "other.h5", DATA, rate=100)
    (folder / "broken.h5").write_text("x")
    with open_recording(Source(folder, channel=0)) as recording:
        values = recording.read(range(1), 0, 1800).reshape(3, 600)
        assert recording.record_starts_s().tolist() == [0, 86_400, 172_800]
    assert values[:, 0] == pytest.approx([9, 10, 11])
    assert np.isnan(values).sum(1).tolist() == [100, 0, 0]
    assert recording.info.left_out == ("broken.h5", "other.h5")


COUNTS = np.random.default_rng(1).integers(-3000, 3000, 60)


def in_german(text):
    return text.translate(str.maketrans(",.", ".,"))


@pytest.mark.parametrize(
    ("row", "scale", "unit"),
    [
        (lambda t, n: f'{t},"{n * 1.5:,}"', 1.5, None),
        (lambda t, n: f"{t}\t{n:,}", 1, None),
        (lambda t, n: f"{1000 * t:.0f} ms\t{n:,}", 1, None),
        (lambda t, n: in_german(f"{t};{n * 1.5:,}"), 1.5, None),
        (lambda t, n: in_german(f"{t};{n:,}"), 1, None),
        (lambda t, n: f"{t}\t{n * 1.5:,}".replace(",", " "), 1.5, None),
        (lambda t, n: f"{t};{n * 1000:,}".replace(",", "'"), 1000, None),
        (lambda t, n: f"{t};" + in_german(f"{n / 1000:.3f}"), 0.001, None),
        (lambda t, n: f"{t} s,{n / 8} g", 0.125, "g"),
        (lambda t, n: f"{t}\t{n}mm/s", 1, "mm/s"),
        (lambda t, n: f"{t},{n / 1000} V" if n % 2 or not t else f"{t},{n} mV", 0.001, "V"),
    ],
)
def test_thousands_and_units_in_cells_are_read(tmp_path, row, scale, unit):
    lines = [row(number / 1000, count) for number, count in enumerate(COUNTS.tolist())]
    separator = next(mark for mark in "\t;," if mark in lines[0])
    info, values = read(table(tmp_path, "\n".join([f"time{separator}x", *lines])))
    assert (info.sample_rate_hz, info.unit, info.channel_names) == (1000, unit, ("x",))
    assert values[0] == pytest.approx(COUNTS * scale)


def test_a_table_of_many_blocks_reads_as_one(tmp_path):
    lines = [f"{n % 7},{n % 5}" for n in range(3 * 2**15)]
    lines[2**15 - 2 : 2**15 + 2] = [""] * 4  # passed over
    lines[2**16 - 3 : 2**16 + 4] = [","] * 7  # lost samples
    values = read(table(tmp_path, "x,y\n" + "\n".join(lines) + "\n" * 9), sample_rate_hz=1)[1]
    expected = [float(line[0]) if len(line) > 1 else np.nan for line in lines if line]
    np.testing.assert_array_equal(values[0], expected)


def test_a_column_that_only_begins_like_a_clock_stays_a_channel(tmp_path):
    speeds = np.minimum(np.arange(160_000), 140_000) / 2
    text = "".join(f"{n % 7},{speed}\n" for n, speed in enumerate(speeds.tolist()))
    assert describe(Source(table(tmp_path, "x,drive\n" + text))).channel_names == ("x", "drive")


@pytest.mark.parametrize("kind", ["WAV", "RF64", "W64", "TDMS"])
def test_a_recording_that_is_cut_short_says_so(tmp_path, kind):
    path = tmp_path / "a.rec"
    if kind == "TDMS":
        WRITERS["a.tdms"](path)
    else:
        soundfile.write(path, DATA.T, RATE, format=kind)
    assert not describe(Source(path)).is_cut_short
    path.write_bytes(path.read_bytes()[:-400])
    listener = Listener()
    assert list_signals(Source(path), listener.context)[0].is_cut_short
    assert "a.rec: holds less than its header says" in listener.notices


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Time [ms] left (g) right (g)", ("left", "right")),
        ("# time_ms left right", ("left", "right")),
        ("Time (ms)   Drive end   Fan end", ("Drive end", "Fan end")),
        ("time_ms left right\n(ms) (g) (g)", ("left", "right")),
    ],
)
def test_spaces_within_a_header_do_not_shift_its_names(tmp_path, header, names):
    info = describe(Source(table(tmp_path, f"{header}\n" + rows("{n} {x} {x}"))))
    assert (info.channel_names, info.sample_rate_hz) == (names, 1000)


@pytest.mark.parametrize("end", ["END\n", "\n", "9\n"])
def test_rows_may_be_shorter_than_the_header_in_any_block(tmp_path, end):
    info = describe(Source(table(tmp_path, "x,y,note\n" + rows("{x},{x}", 2**15) + end)))
    assert info.shape == (2, 2**15 + (end == "9\n"))


@pytest.mark.parametrize("name", ["a", "n", "N (g)", "x"])
def test_a_lost_sample_is_not_taken_for_the_header_again(tmp_path, name):
    text = f"{name}\n{rows('{x}')}nan\nNaN\nn/a\n{name}\n{rows('{x}')}"
    _, values = read(table(tmp_path, text), sample_rate_hz=100)
    assert values.shape == (1, 83)
    assert np.flatnonzero(np.isnan(values)).tolist() == [40, 41, 42]


def test_empty_rows_between_times_that_run_on_leave_the_rate(tmp_path):
    text = rows("{t},{x}").replace("0.02,", "\n" * 9 + "0.02,")
    info = describe(Source(table(tmp_path, text)))
    assert (info.sample_rate_hz, info.channels) == (1000, 1)


@pytest.mark.parametrize("spell", [str, in_german])
def test_one_columns_thousands_settle_anothers(tmp_path, spell):
    text = spell("time\tx\trpm\n" + rows("{t}\t2,458.{n}\t1,480"))
    assert describe(Source(table(tmp_path, text))).rpm == 1480
    with pytest.raises(InputError, match=r"line 2: “1.480” could be thousands or decimals"):
        describe(Source(table(tmp_path, text.replace(spell("2,458"), "2"))))


def test_a_text_table_ten_times_as_long_takes_no_more_memory(tmp_path):
    def peak_bytes(count):
        path = tmp_path / f"{count}.csv"
        path.write_text("x,y,z\n" + rows("{x},{x},{x}", 1000) * count)
        tracemalloc.start()
        write_mirror(path, tmp_path / f"{count}.h5", tmp_path / "draft", lambda share: None)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    peak_bytes(1)  # imports
    assert peak_bytes(7000) < 1.1 * peak_bytes(700)
