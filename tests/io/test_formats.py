"""Each format is written by its own usual library, and must read back as the same signal."""

import gzip
import pickle

import h5py
import numpy as np
import pandas as pd
import pytest
import pyuff
import scipy.io
import soundfile
from nptdms import ChannelObject, GroupObject, TdmsWriter

from faultlens.core.cache import trim_cache
from faultlens.core.context import Context
from faultlens.core.errors import Cancelled, InputError
from faultlens.core.home import home
from faultlens.core.recording import Source
from faultlens.io.archives import describe, open_recording, survey
from support import write_archive

RATE = 25_600
DATA = np.random.default_rng(0).uniform(-0.9, 0.9, (2, 600)).round(5)
TIME = np.arange(600) / RATE
FRAME = pd.DataFrame({"time": TIME, "left": DATA[0], "right": DATA[1]})


def read(path, **told):
    with open_recording(Source(path, **told)) as recording:
        return recording.info, recording.read(recording.channels, 0, recording.info.total_samples)


def tdms(path):
    with TdmsWriter(path) as writer:
        for half in np.split(DATA, 2, axis=1):
            properties = {"wf_increment": 1 / RATE, "unit_string": "g"}
            names = "left", "right"
            writer.write_segment(
                [
                    ChannelObject("振动", n, row, properties)
                    for n, row in zip(names, half, strict=True)
                ]
            )


def uff(path, binary):
    for name, row in zip(("left", "right"), DATA, strict=True):
        places = {"rsp_node": 1, "rsp_dir": 1, "ref_node": 1, "ref_dir": 1, "abscissa_spacing": 1}
        record = pyuff.prepare_58(binary=binary, func_type=1, id1=name, data=row, x=TIME, **places)
        record |= {"abscissa_spec_data_type": 17, "ordinate_spec_data_type": 12}
        pyuff.UFF(str(path)).write_sets(record | {"orddenom_spec_data_type": 0}, "add")


def mat73(path):
    with h5py.File(path, "w", userblock_size=512) as file:
        file["x"], file["Fs"], file["unit"] = DATA, [[float(RATE)]], np.array([[ord("g")]], "u2")
        file["note"] = np.full((40, 1), ord("a"), "u2")
        for name in ("unit", "note"):
            file[name].attrs["MATLAB_class"] = b"char"


def compound(path):
    with h5py.File(path, "w") as file:
        kinds = [("t_ns", ">i8"), ("left", ">f4"), ("who", "S4"), ("right", "f8")]
        nanoseconds = (TIME * 1e9).round()
        file["log"] = np.rec.fromarrays([nanoseconds, DATA[0], ["a"] * 600, DATA[1]], kinds)


def dated():
    index = pd.Timestamp("2026-03-01") + pd.to_timedelta(TIME, unit="s")
    return FRAME.drop(columns="time").set_index(index)


WRITERS = {
    "a.mat": lambda p: scipy.io.savemat(p, {"run": {"x": DATA.T, "fs": RATE, "note": "ok"}}),
    "v4.mat": lambda p: scipy.io.savemat(p, {"x": DATA.T, "fs": RATE}, format="4"),
    "timed.mat": lambda p: scipy.io.savemat(p, {"x": DATA.T, "t": TIME}),
    "v73.mat": mat73,
    "a.tdms": tdms,
    "text.uff": lambda p: uff(p, 0),
    "binary.unv": lambda p: uff(p, 1),
    "a.WAV": lambda p: soundfile.write(p, DATA.T, RATE, "PCM_24", format="WAV"),
    "a.npy": lambda p: np.save(p, FRAME.to_numpy()),
    "a.npz": lambda p: np.savez(p, x=DATA, fs=RATE),
    "a.csv": lambda p: FRAME.to_csv(p),
    "unnamed.csv": lambda p: pd.DataFrame(FRAME.to_numpy()).to_csv(p, index=False),
    "德语.csv": lambda p: FRAME.to_csv(p, sep=";", decimal=",", index=False, encoding="utf-16"),
    "bare.txt": lambda p: np.savetxt(p, FRAME.to_numpy()),
    "a.csv.gz": lambda p: FRAME.to_csv(p, index=False),
    "dated.csv": lambda p: dated().to_csv(p, date_format="%d/%m/%Y %H:%M:%S.%f"),
    "newest-first.csv": lambda p: FRAME[::-1].to_csv(p, index=False),
    "ms.csv": lambda p: (
        FRAME.assign(time=1000 * TIME).rename(columns={"time": "Time [ms]"}).to_csv(p, index=False)
    ),
    "a.xlsx": lambda p: FRAME.to_excel(p, index=False, startrow=2),
    "compound.h5": compound,
    "fixed.h5": lambda p: dated().to_hdf(p, key="frame"),
    "fixed-timed.h5": lambda p: FRAME.to_hdf(p, key="frame"),
    "table.h5": lambda p: dated().to_hdf(p, key="frame", format="table"),
    "fixed-dated.h5": lambda p: dated().reset_index(names="when").to_hdf(p, key="frame"),
    "table-dated.h5": lambda p: (
        dated().reset_index(names="when").to_hdf(p, key="f", format="table")
    ),
    "minutes.csv": lambda p: FRAME.assign(time=TIME / 60).to_csv(
        p, index=False, header=["Time (min)", "left", "right"]
    ),
    "coarse.csv": lambda p: FRAME.assign(time=TIME.round(4)).to_csv(
        p, index=False, header=["Elapsed", "left", "right"]
    ),
    "remark.csv": lambda p: p.write_text(
        "Sample rate;25.6;kHz\n" + FRAME[["left", "right"]].to_csv(sep=";", index=False) + "Max;9\n"
    ),
    "columns.h5": lambda p: FRAME.to_hdf(p, key="frame", format="table", data_columns=True),
}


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
        (rows("{t},{x},{x} g"), "line 1: “-0.5 g” is not a number"),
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
