"""View 13 channels x 10 minutes at 50 kHz, beside plain pyqtgraph and scipy's Welch.

Needs a display, or `xvfb-run`, and an idle machine. With `--long` it also opens ten times the
length, which needs 18 GB of temporary space. It exits 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

CHANNELS, RATE, SECONDS = 13, 50_000, 600
SIZE = 1366, 768
WIDE_VIEWS = 12  # the first, of an eighth of the signal or more


def views(length_s):
    """Zooming in by steps from the whole, with a few pans at each."""
    for step in range(18):
        width = length_s / 2**step
        for pan in range(3):
            start = (length_s - width) * (0.3 + 0.001 * pan) if step else pan / 100
            yield start, min(length_s, start + width)


def plain_pyqtgraph(path, report):
    import h5py
    import numpy as np
    import pyqtgraph as pg

    application, plot = pg.mkQApp(), pg.PlotWidget()
    plot.setDownsampling(auto=True, mode="peak")
    plot.setClipToView(True)
    plot.resize(*SIZE)
    with h5py.File(path) as file:
        signal = file["signal"][()]
    times = np.arange(signal.shape[1]) / RATE
    for lane, values in enumerate(signal):
        plot.plot(times, values).setPos(0, -lane)
    plot.show()
    application.processEvents()
    plot.viewport().repaint()
    report["first_s"] = report["overview_s"] = time.time()
    plot.disableAutoRange()
    for view in views(times[-1]):
        began = time.perf_counter()
        plot.setXRange(*view, padding=0)
        application.processEvents()
        report["frames_s"].append(time.perf_counter() - began)


def faultlens(path, report):
    from faultlens_desktop.app.main import start

    application, window = start(opens_a_file=True)
    from PySide6.QtCore import QEventLoop, QTimer

    window.resize(*SIZE)
    window.open_files([path])
    view, ticks = window.archive.view, [time.perf_counter()]
    pulse = QTimer(interval=2)
    pulse.timeout.connect(lambda: ticks.append(time.perf_counter()))

    def wait_for(condition):
        while not condition():
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        application.processEvents()  # and paint it

    pulse.start()
    wait_for(lambda: view.plot.lanes.traces.drawn)
    report["first_s"], ticks[:] = time.time(), [time.perf_counter()]
    wait_for(lambda: view.feed.overview and view.feed.overview.is_whole)
    report["overview_s"] = time.time()
    wait_for(lambda: not window.jobs.running)
    for span in views(window.archive.info.total_samples / RATE):
        began, before = time.perf_counter(), view.plot.lanes.traces.drawn
        view.plot.look_at(*span)
        wait_for(lambda before=before: view.plot.lanes.traces.drawn is not before)
        report["frames_s"].append(time.perf_counter() - began)
    report["stall_s"] = max(b - a for a, b in pairwise(ticks))
    window.close()


def measured(viewer, path):
    import numpy as np
    import psutil

    began, peak = time.time(), 0
    process = psutil.Popen([sys.executable, __file__, viewer, path], stdout=subprocess.PIPE)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
        time.sleep(0.05)
    found = json.loads(process.stdout.read())
    figures = {key: found[key] - began for key in ("first_s", "overview_s")}
    figures |= {"frame_ms": 1000 * np.median(found["frames_s"]), "peak_mb": peak / 1e6}
    figures |= {
        "wide_frame_ms": 1000 * np.median(found["frames_s"][:WIDE_VIEWS]),
        "mean_frame_ms": 1000 * np.mean(found["frames_s"]),
        "slowest_frame_ms": 1000 * max(found["frames_s"]),
        "stall_ms": 1000 * found.get("stall_s", 0),
    }
    print(f"{viewer:16}", ", ".join(f"{key} {value:.3g}" for key, value in figures.items()))
    return figures


def write_noise(path, seconds):
    import numpy as np

    from faultlens.io.hdf5.native import write_continuous

    second = np.random.default_rng(0).standard_normal((CHANNELS, RATE), np.float32) / 10
    blocks = (np.roll(second, n, 1) for n in range(seconds))
    write_continuous(
        path, (CHANNELS, seconds * RATE), blocks, {"sample_rate_hz": RATE, "unit": "g"}
    )
    return path


def times_welch(path):
    """Both read the channel from the file."""
    import h5py
    import numpy as np
    from scipy.signal import welch

    from faultlens.core.analysis import Selection
    from faultlens.core.context import Context
    from faultlens.core.recording import Source
    from faultlens.jobs.analysis.spectrum import SpectrumSpec, spectrum

    ratios = []
    spectrum(SpectrumSpec(Selection(Source(path), 0, 1)), Context())
    for size in (1024, 8192, 50_000):
        began = time.perf_counter()
        with h5py.File(path) as file:
            theirs = welch(file["signal"][0], RATE, nperseg=size)[1]
        middle = time.perf_counter()
        ours = spectrum(SpectrumSpec(Selection(Source(path)), lines=size // 2), Context()).density
        ratios.append((middle - began) / (time.perf_counter() - middle))
        assert np.allclose(ours[1:], theirs[1:], rtol=1e-3, atol=0)
        print(f"frames of {size}: {ratios[-1]:.1f} × welch, which took {middle - began:.2f} s")
    return min(ratios)


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["FAULTLENS_HOME"] = name
        path = write_noise(Path(name, "ten-minutes.h5"), SECONDS)
        theirs, ours = measured("plain_pyqtgraph", path), measured("faultlens", path)
        targets = {
            "first picture 5 × as fast": theirs["first_s"] >= 5 * ours["first_s"],
            "whole overview 2 × as fast": theirs["overview_s"] >= 2 * ours["overview_s"],
            "the median frame 7 × as fast": theirs["frame_ms"] >= 7 * ours["frame_ms"],
            "the mean frame 7 × as fast": theirs["mean_frame_ms"] >= 7 * ours["mean_frame_ms"],
            "a wide frame 7 × as fast": theirs["wide_frame_ms"] >= 7 * ours["wide_frame_ms"],
            "a frame in 16 ms": ours["frame_ms"] <= 16,
            "no stall over 50 ms": ours["stall_ms"] <= 50,
            "under 500 MB": ours["peak_mb"] < 500,
            "5 × welch": times_welch(path) >= 5,
        }
        if "--long" in sys.argv:
            path.unlink()
            long = measured("faultlens", write_noise(Path(name, "long.h5"), 10 * SECONDS))
            targets["under 500 MB at ten times the length"] = long["peak_mb"] < 500
    for target, met in targets.items():
        print("met:" if met else "MISSED:", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(main())
    figures = {"frames_s": []}
    globals()[sys.argv[1]](Path(sys.argv[2]), figures)
    print(json.dumps(figures))
