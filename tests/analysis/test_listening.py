"""Through PortAudio itself, to a sound device of ALSA's that is a file."""

import os
import subprocess
import sys
from ctypes.util import find_library

import numpy as np
import pytest

from support import RATE, write_archive

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not find_library("portaudio"), reason="needs ALSA and libportaudio2"
)


def listen(folder, devices):
    (folder / "alsa.conf").write_text(devices)
    write_archive(folder / "a.h5", np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE))
    return subprocess.run(
        [sys.executable, "-m", "faultlens", "listen", "a.h5"],
        cwd=folder,
        env=os.environ | {"ALSA_CONFIG_PATH": str(folder / "alsa.conf")},
        capture_output=True,
        text=True,
        check=False,
    )


def test_a_selection_reaches_the_device_at_its_own_pitch(tmp_path):
    device = 'pcm.default { type file; slave.pcm { type null }; file "heard"; format raw }'
    assert listen(tmp_path, device).returncode == 0
    heard = np.fromfile(tmp_path / "heard", np.float32)
    assert np.abs(np.fft.rfft(heard)).argmax() == 440


def test_with_no_device_it_says_so(tmp_path):
    done = listen(tmp_path, "pcm.default { type hw; card 31 }")
    assert (done.returncode, "no sound device" in done.stderr) == (2, True)
