"""Viewing a long recording, beside plain pyqtgraph, which loads it all."""

import time
from pathlib import Path
from statistics import mean, median

from harness import APP, Figure, Row, fresh_process, limited, since_launch
from pulse import LONGEST_STALL_MS, Pulse, note_paints

SIZE = 1366, 768
FRAME_MS, MEMORY_MB = 1000 / 60, 500
MOST_FOR_THE_PEER_S = 600  # for which it needs 3 GB


def views(length_s):
    """Zooming in by steps from the whole to 5 ms, with a few pans at each."""
    width = length_s / 1.01
    while width > 0.005:
        for pan in range(3):
            start = (length_s - width) * (0.3 + 0.001 * pan)
            yield start, start + width
        width /= 2


def plain_pyqtgraph(path):
    import h5py
    import numpy as np
    import pyqtgraph as pg

    application, plot = pg.mkQApp(), pg.PlotWidget()
    plot.setDownsampling(auto=True, mode="peak")
    plot.setClipToView(True)
    plot.resize(*SIZE)
    with h5py.File(path) as file:
        signal, rate = file["signal"][()], file["signal"].attrs["sample_rate_hz"]
    times = np.arange(signal.shape[1]) / rate
    for lane, values in enumerate(signal):
        plot.plot(times, values).setPos(0, -lane)
    plot.show()
    application.processEvents()
    plot.viewport().repaint()
    first_s, frames_ms = since_launch(), []
    plot.disableAutoRange()
    for view in views(times[-1]):
        began = time.perf_counter()
        plot.setXRange(*view, padding=0)
        application.processEvents()
        frames_ms.append(1000 * (time.perf_counter() - began))
    return {"first_s": first_s, "overview_s": first_s, "frames_ms": frames_ms}


def faultlens(path):
    from faultlens_desktop.app.main import start

    application, window = start(opens_a_file=True)
    from PySide6.QtCore import QEventLoop

    paints = note_paints()

    def wait_for_a_picture(before):
        while traces.drawn is before or paints[traces].latest is not traces.drawn:
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    window.resize(*SIZE)
    window.open_files([Path(path)])
    view, pulse, found = window.archive.view, Pulse(window), {"frames_ms": []}
    traces = view.plot.lanes.traces
    wait_for_a_picture(None)
    found["first_s"] = since_launch()

    def is_whole():
        if view.feed.overview and view.feed.overview.is_whole:
            found.setdefault("overview_s", since_launch())
        return "overview_s" in found and window.deck.is_prepared

    pulse.step("overview", is_whole, is_whole)
    info = window.archive.info
    for span in views(info.total_samples / info.sample_rate_hz):
        began, before = time.perf_counter(), traces.drawn
        view.plot.look_at(*span)
        wait_for_a_picture(before)
        found["frames_ms"].append(1000 * (time.perf_counter() - began))
    window.close()
    return found | pulse.steps["overview"]


def figures(viewer, path):
    """A frame lasts until its new data is painted."""
    process = fresh_process(viewer, path)
    found, name = process.result, "plain pyqtgraph"
    return process, {
        "first picture, from launch": Figure(found["first_s"], "s", name),
        "the whole overview, from launch": Figure(found["overview_s"], "s", name),
        "median frame": Figure(median(found["frames_ms"]), "ms", name),
        "mean frame": Figure(mean(found["frames_ms"]), "ms", name),
        "slowest frame": Figure(max(found["frames_ms"]), "ms", name),
        "memory": process.memory.named(name),
    }


def rows(inputs):
    for seconds in inputs.sizes():
        path, size = inputs.plant(seconds), f"{seconds} s"
        theirs = figures(plain_pyqtgraph, path)[1] if seconds <= MOST_FOR_THE_PEER_S else {}
        process, ours = figures(faultlens, path)
        for feature, figure in ours.items():
            has_target = feature in theirs and feature != "memory"
            yield Row(feature, APP, size, figure, theirs.get(feature), 0.5 if has_target else None)
        yield limited("mean frame, for 60 a second", APP, size, ours["mean frame"], FRAME_MS)
        yield limited("memory, within its limit", APP, size, ours["memory"], MEMORY_MB)
        stall = Figure(process.result["stall_ms"], "ms")
        yield limited("longest stall: building the overview", APP, size, stall, LONGEST_STALL_MS)
