"""Files as each format version wrote them. Never rewrite these: add a folder for a new version."""

import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest

from faultlens.core.context import Context
from faultlens.core.recording import Source
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.store.home import home
from faultlens.store.marks import read_marks
from support import read_csv, write_archive

VERSION_1 = Path(__file__).parent / "version-1"


def sweep():
    """Made without a random generator, whose stream may change with numpy."""
    time = np.arange(8 * 2048) / 8000
    noise = np.array([zlib.crc32(b"%d" % n**3) for n in range(len(time))]) / 2**32 - 0.5
    return noise + np.sin(2 * np.pi * 120 * time) + time / 4 * np.sin(2 * np.pi * 900 * time**2)


def test_a_version_1_model_gives_the_verdicts_that_it_always_gave(tmp_path):
    source = Source(write_archive(tmp_path / "sweep.h5", sweep()))
    scan(ScanSpec((source,), VERSION_1 / "rig.flmodel", tmp_path / "now.csv"), Context())
    now, then = read_csv(tmp_path / "now.csv"), read_csv(VERSION_1 / "verdicts.csv")
    for column in ("status", "label"):
        assert [row[column] for row in now] == [row[column] for row in then]
    for column in ("novelty", "confidence"):
        expected = pytest.approx([float(row[column]) for row in then], rel=5e-3, abs=1e-3)
        assert [float(row[column]) for row in now] == expected


def test_version_1_marks_open_whole():
    home().mkdir()
    shutil.copy(VERSION_1 / "marks.json", home())
    (mark,) = read_marks()
    assert (mark.label, mark.start_s, mark.stop_s) == ("内圈", 1.5, 2)
    assert mark.source == Source(Path("pump.h5"), "run/x", 1, 2000, "g", ("samples", "channels"))
