import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import h5py
import numpy as np
import pytest

from faultlens.core.context import Context, Notice
from faultlens.core.errors import InputError
from faultlens.core.recording import Source
from faultlens.io.archives import open_recording
from faultlens.io.probe import Probe
from faultlens.jobs.imports import open_file
from support import machine, write_archive


@contextmanager
def logger_holding(path, swmr):
    code = (
        "import h5py, sys; f = h5py.File(sys.argv[1], 'w', libver='latest');"
        "d = f.create_dataset('signal', data=range(100), maxshape=(None,)); d.attrs['fs'] = 10;"
        f"f.flush(); {'f.swmr_mode = True;' * swmr} print(flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", code, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as logger:
        logger.stdout.readline()
        yield


def test_a_logger_can_write_while_we_read_even_if_locking_is_forced_on(tmp_path):
    path = write_archive(tmp_path / "a.h5", machine("healthy", 1))
    code = (
        "import subprocess, sys, pathlib\n"
        "from faultlens.io.archives import open_recording, Source\n"
        "with open_recording(Source(pathlib.Path(sys.argv[1]))):\n"
        "    append = 'import h5py, sys; h5py.File(sys.argv[1], \"r+\").close()'\n"
        "    subprocess.run([sys.executable, '-c', append, sys.argv[1]], check=True)"
    )
    environment = os.environ | {"HDF5_USE_FILE_LOCKING": "TRUE"}
    assert subprocess.call([sys.executable, "-c", code, path], env=environment) == 0


def test_reading_changes_nothing(tmp_path):
    path = write_archive(tmp_path / "a.h5", machine("healthy", 1))
    before = path.read_bytes(), path.stat().st_mtime_ns
    with open_recording(Source(path)) as recording:
        recording.read(range(1), 0, 8000)
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


def test_a_file_that_a_swmr_writer_holds_opens(tmp_path):
    with logger_holding(tmp_path / "a.h5", True), open_recording(Source(tmp_path / "a.h5")) as held:
        assert held.read(range(1), 97, 100).tolist() == [[97, 98, 99]]


def test_a_file_that_another_writer_holds_says_so_and_opens_later(tmp_path):
    source = Source(tmp_path / "a.h5")
    with logger_holding(source.file, False), pytest.raises(InputError, match="another program"):
        open_recording(source)
    with open_recording(source) as recording:
        assert recording.info.total_samples == 100


def test_the_window_keeps_trying_until_the_writer_lets_go(tmp_path):
    notices = []

    def on_event(event):
        if isinstance(event, Notice):
            notices.append(event.message)
            writer.close()

    with ExitStack() as writer:
        writer.enter_context(logger_holding(tmp_path / "a.h5", False))
        opened = open_file(tmp_path / "a.h5", Context(on_event))
    assert (opened.signals[0].total_samples, len(notices)) == (100, 1)


@pytest.mark.parametrize("dtype", ["f4", "i2"])
def test_unwritten_chunks_are_missing_but_written_zeros_are_not(tmp_path, dtype):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        dataset = file.create_dataset("signal", (400, 2), dtype, chunks=(100, 1))
        dataset[:100], dataset[100:200], dataset[300:, 0] = 1, 0, 3
    with open_recording(Source(tmp_path / "a.h5", sample_rate_hz=1)) as recording:
        values = recording.read(range(2), 50, 350)
    expected = np.array([[1, 0, np.nan, 3], [1, 0, np.nan, np.nan]]).repeat(100, axis=1)
    assert np.array_equal(values, expected[:, 50:350], equal_nan=True)


def test_a_file_cut_short_after_opening_does_not_read_as_silence(tmp_path):
    path = write_archive(tmp_path / "a.h5", machine("healthy", 10))
    with open_recording(Source(path)) as recording:
        os.truncate(path, 10_000)
        with pytest.raises(InputError, match=r"a\.h5.*cut short"):
            recording.read(range(1), 70_000, 80_000)


def test_an_unknown_filter_is_named(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("signal", (99,), "f4", compression=40_001, allow_unknown_filter=True)
    with pytest.raises(InputError, match="filter 40001"):
        open_recording(Source(tmp_path / "a.h5", sample_rate_hz=1))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe to hang the library")
def test_the_probe_outlives_a_file_that_hangs_the_library(tmp_path):
    os.mkfifo(tmp_path / "hangs.h5")
    probe = Probe(seconds=0.3)
    with pytest.raises(InputError, match="kept it busy"):
        probe.survey(tmp_path / "hangs.h5")
    probe.seconds = 30
    assert probe.survey(write_archive(tmp_path / "a.h5", machine("healthy", 1))).signals
    probe.close()


def test_damaged_files_either_read_or_are_refused_by_name(tmp_path):
    options = {"chunks": (1, 200), "compression": "gzip"}
    whole = write_archive(tmp_path / "a.h5", machine("healthy", 0.1), options=options).read_bytes()
    random, messages = np.random.default_rng(1), []
    for index in range(150):
        damaged = np.frombuffer(whole, np.uint8).copy()
        damaged[random.integers(8, len(whole), 4)] = random.integers(0, 256, 4)
        path = tmp_path / f"damaged-{index}.h5"
        path.write_bytes(damaged.tobytes())
        try:
            with open_recording(Source(path)) as recording:
                recording.read(range(1), 0, min(800, recording.info.total_samples))
        except InputError as error:
            messages.append((path.name, str(error)))
    assert len(messages) > 20
    assert all(name in message for name, message in messages)


def test_a_lost_source_of_a_virtual_dataset_is_missing(tmp_path):
    layout = h5py.VirtualLayout((200,), "f4")
    for start, name in ((0, "here.h5"), (100, "lost.h5")):
        layout[start : start + 100] = h5py.VirtualSource(name, "signal", (100,))
    write_archive(tmp_path / "here.h5", np.ones(100))
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_virtual_dataset("signal", layout)
    with open_recording(Source(tmp_path / "a.h5", sample_rate_hz=1)) as recording:
        assert np.array_equal(recording.read(range(1), 99, 101), [[1, np.nan]], equal_nan=True)
        assert recording.read(range(1), 0, 50).sum() == 50
