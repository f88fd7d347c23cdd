"""What a capable user would write instead, on every core.

Each imports what it needs and returns the work, which returns a count of what it made.
"""

import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from harness import COMMAND, PYTHON, Figure, call, fresh_process

WINDOW, RATE = 5000, 50_000
_BLOCK = 131 * WINDOW  # all but a whole number of the file's chunks


def beside(peer, *arguments):
    """One run gives its whole process, for a command, and its work alone, for a call or a click."""
    whole = fresh_process(_timed, peer.__name__, *arguments).named(peer.__doc__)
    return {COMMAND: whole, PYTHON: Figure(whole.result, name=peer.__doc__)}


def _timed(name, *arguments):
    timed = call(globals()[name](*arguments))
    assert timed.result > 0, name
    return timed.value


def read_and_fft(path, channels=13):
    """read + FFT"""
    import h5py
    from scipy import fft

    def work():
        with h5py.File(path, rdcc_nbytes=0) as file, ThreadPoolExecutor(os.cpu_count()) as pool:
            signal = file["signal"]

            def transformed(place):
                channel, start = place
                return len(fft.rfft(signal[channel, start : start + _BLOCK].reshape(-1, WINDOW)))

            starts = range(0, signal.shape[1], _BLOCK)
            places = [(channel, start) for start in starts for channel in range(int(channels))]
            return sum(pool.map(transformed, places))

    return work


def _file_windows(path):
    import h5py
    from scipy import fft

    with h5py.File(path) as file:
        return len(fft.rfft(file["signal"][()].reshape(-1, WINDOW)))


def read_and_fft_each(folder):
    """read + FFT, a process for each core"""
    import h5py  # noqa: F401
    import scipy.fft  # noqa: F401

    def work():
        with ProcessPoolExecutor() as pool:
            return sum(pool.map(_file_windows, sorted(Path(folder).glob("*.h5")), chunksize=32))

    return work


def _on_a_channel(path, tool):
    import h5py
    from scipy import fft

    def work():
        with h5py.File(path, rdcc_nbytes=0) as file, fft.set_workers(-1):
            return tool(file["signal"][0])[-1].size

    return work


def welch(path):
    """scipy.signal.welch"""
    from scipy import signal

    return _on_a_channel(path, partial(signal.welch, fs=RATE, nperseg=RATE))


def filtered_welch(path):
    """scipy's sosfiltfilt + welch"""
    from scipy import signal

    sections = signal.butter(4, (500, 5000), "bandpass", fs=RATE, output="sos")
    return _on_a_channel(
        path, lambda values: signal.welch(signal.sosfiltfilt(sections, values), nperseg=RATE)
    )


def envelope_welch(path):
    """scipy's sosfilt + hilbert + welch"""
    from scipy import signal

    sections = signal.butter(4, (RATE / 16, 0.45 * RATE), "bandpass", fs=RATE, output="sos")

    def spectrum(values):
        passed = signal.sosfilt(sections.astype(values.dtype), values)
        return signal.welch(abs(signal.hilbert(passed)), nperseg=RATE)

    return _on_a_channel(path, spectrum)


def spectrogram(path):
    """scipy.signal.spectrogram, unsaved"""
    from scipy import signal

    return _on_a_channel(
        path, partial(signal.spectrogram, window="hann", nperseg=1024, noverlap=512)
    )


def copy_archive(path, out):
    """h5py, read and write"""
    import h5py

    def work():
        with h5py.File(path, rdcc_nbytes=0) as old, h5py.File(out, "w") as new:
            return new.create_dataset("signal", data=old["signal"][()]).size

    return work


def write_wav(path, out):
    """h5py + soundfile.write"""
    import h5py
    import soundfile

    def work():
        with h5py.File(path, rdcc_nbytes=0) as file:
            soundfile.write(out, file["signal"][()].T, RATE, "FLOAT")
        return Path(out).stat().st_size

    return work


def write_csv(path, seconds, out):
    """pandas.DataFrame.to_csv"""
    import h5py
    import pandas as pd

    def work():
        with h5py.File(path) as file:
            table = pd.DataFrame(file["signal"][:, : round(float(seconds) * RATE)].T)
        table.set_index(table.index / RATE).to_csv(out)
        return len(table)

    return work


def read_csv(path):
    """pandas.read_csv, nothing more"""
    import pandas as pd

    return lambda: len(pd.read_csv(path))


def read_workbook(path):
    """pandas.read_excel by calamine, nothing more"""
    import pandas as pd
    import python_calamine  # noqa: F401

    return lambda: len(pd.read_excel(path, engine="calamine"))


def dump_table(database, table, out):
    """sqlite3 + csv.writer"""
    import csv
    import sqlite3
    from contextlib import closing

    def work():
        with closing(sqlite3.connect(database)) as opened, Path(out).open("w", newline="") as file:
            csv.writer(file).writerows(opened.execute(f"SELECT * FROM {table}"))
            return file.tell()

    return work


def plain_xgboost(log, faults, fits=1, horizon=7, most_rows=60_000):
    """pandas + plain XGBoost"""
    import numpy as np
    import pandas as pd
    from xgboost import DMatrix, train

    def work():
        """Trees on recent counts, refitted every 28 days on as many rows as ours takes."""
        events = pd.read_csv(log, parse_dates=["time"])
        charger, names = pd.factorize(events["charger"])
        day = (events["time"] - events["time"].min().normalize()).dt.days.to_numpy()
        is_fault = events["event"].isin(Path(faults).read_text().splitlines()).to_numpy(int)
        totals = np.zeros((len(names), day.max() + 2, 2), np.int32)
        np.add.at(totals, (charger, day + 1, is_fault), 1)
        totals, random, made = totals.cumsum(1, np.int32), np.random.default_rng(0), 0

        def counts(who, when):
            spans = (totals[who, np.maximum(when - back, 0)] for back in (1, 7, 30, 90))
            return np.hstack([totals[who, when] - earlier for earlier in spans])

        last = day.max() + 1
        for origin in range(last, last - 28 * int(fits), -28):
            rows = min(most_rows, len(names) * origin)
            who, when = random.integers(0, (len(names), origin - horizon), (rows, 2)).T
            failed = totals[who, when + horizon, 1] > totals[who, when, 1]
            trees = train({"objective": "binary:logistic"}, DMatrix(counts(who, when), failed), 100)
            who, when = np.mgrid[: len(names), origin : min(origin + 28, last + 1)].reshape(2, -1)
            made += len(trees.inplace_predict(counts(who, when)))
        return made

    return work
