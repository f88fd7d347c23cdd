"""The real window on the simulated plant: frames, processor time, and how soon an event shows.

Needs a display, or `xvfb-run`. Run it on an idle machine. The simulator's own work is counted in.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil


def processor_s():
    own = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return np.array([sum(each.cpu_times()[:2]) for each in own])


def main():
    from PySide6.QtCore import QEvent, QObject, QTimer

    from faultlens.core.assets import FeedSettings, Machine
    from faultlens.core.context import Context
    from faultlens.jobs.workspace.assets import SaveAssetSpec, save_asset
    from faultlens_desktop.app.main import start
    from faultlens_resources import DEMO_MODEL

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", choices=("impact", "storm"))
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    application, window = start()
    machine = Machine(feed=FeedSettings(kind="demo", address=options.scene))
    save_asset(
        SaveAssetSpec(window.shelf.plant.folder, None, "Plant", machine, DEMO_MODEL), Context()
    )
    window.turn_to(live := window.live)
    desk, frames, delays, ticks = live.desk, [], {}, []
    desk.tabs.setCurrentWidget(desk.events)

    class Paints(QObject):
        def eventFilter(self, widget, event):
            if event.type() == QEvent.Type.Paint and ticks:
                if widget is not desk.events.viewport():
                    frames.append(time.perf_counter())
                else:
                    for stored in desk.events.items[:20]:
                        delays.setdefault(stored.id, time.time() - stored.event.time)
            return False

    paints, timer = Paints(), QTimer(interval=5)
    for widget in (desk.events.viewport(), desk.plots.waveforms.viewport()):
        widget.installEventFilter(paints)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))

    def measures():
        view = desk.plots.view
        return time.perf_counter(), processor_s(), view.count("columns") * view.about.column_s

    def begin():
        before, first = measures(), desk.events.items[0].id + 1
        timer.start()
        QTimer.singleShot(1000 * options.seconds, lambda: end(before, first))

    def end(before, first):
        took, cores, signal_s = (now - then for now, then in zip(measures(), before, strict=True))
        late = 1000 * np.array([delay for number, delay in delays.items() if number > first])
        print(f"{signal_s:.2f} s of signal in {took:.2f} s")
        print(f"{len(frames) / took:.1f} frames a second")
        print(f"{cores.sum() / took:.0%} of one core; the window's part is {cores[0] / took:.0%}")
        print(f"onset to screen: median {np.median(late):.0f} ms, most {late.max():.0f} ms")
        print(f"longest stall {1000 * np.diff(ticks).max():.0f} ms")
        print(f"{len(late)} events, {len(desk.alarms.table.items)} alarm")
        window.close()

    QTimer.singleShot(1000, live.run.click)
    QTimer.singleShot(15_000, begin)
    application.exec()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FAULTLENS_HOME"] = str(Path(folder))
        main()
