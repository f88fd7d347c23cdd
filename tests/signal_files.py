"""One signal in every format, each written by its own usual library."""

import h5py
import numpy as np
import pandas as pd
import pyuff
import scipy.io
import soundfile
from nptdms import ChannelObject, TdmsWriter

RATE = 25_600
DATA = np.random.default_rng(0).uniform(-0.9, 0.9, (2, 600)).round(5)
TIME = np.arange(600) / RATE
FRAME = pd.DataFrame({"time": TIME, "left": DATA[0], "right": DATA[1]})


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
