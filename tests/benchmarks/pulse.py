"""Times steps inside the window's own process, with the longest stall of the GUI thread in each."""

import time
from collections import defaultdict
from types import SimpleNamespace

from harness import APP, Figure, Row, limited

LONGEST_STALL_MS = 50
LONGEST_STEP_S = 120


class Pulse:
    """Return `steps` from a fresh process, and give them to `step_rows`."""

    def __init__(self, window):
        self.window, self.steps = window, {}

    def is_calm(self, until):
        """The cheap tests come first, as this is asked at every tick."""
        return not self.window.jobs.running and until() and self.window.is_idle

    def step(self, name, act, until=lambda: True):
        """Acts, and runs the loop until no work is left, `until` holds and that is painted."""
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        began = last = time.perf_counter()
        stall, calm_ticks, faults = 0.0, 0, []

        def tick():
            nonlocal last, stall, calm_ticks
            now = time.perf_counter()
            stall, last = max(stall, now - last), now
            try:
                calm_ticks = calm_ticks + 1 if self.is_calm(until) else 0
            except Exception as fault:  # noqa: BLE001  the window's own hook would swallow it
                faults.append(fault)
            if calm_ticks == 2 or faults or now - began > LONGEST_STEP_S:
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        act()
        loop.exec()
        timer.stop()
        if faults:
            raise faults[0]
        assert calm_ticks >= 2, f"{name} did not end"
        found = {"s": last - began, "stall_ms": 1000 * stall}
        before = self.steps.get(name, found)  # of a repeated step, the worst is kept
        self.steps[name] = {key: max(value, before[key]) for key, value in found.items()}


def note_paints():
    """For each `Traces`, when new data was really painted: a paint event may be put off."""
    from faultlens_desktop.plots.traces import Traces

    paints, paint = defaultdict(lambda: SimpleNamespace(latest=None, times=[])), Traces.paint

    def noting(traces, *arguments):
        paint(traces, *arguments)
        if (own := paints[traces]).latest is not traces.drawn:
            own.latest = traces.drawn
            own.times.append(time.perf_counter())

    Traces.paint = noting
    return paints


def step_rows(steps, size, beside=None):
    """Each step's time, beside the figure of its name if there is one, and the worst stall.

    A step whose name is in brackets only prepares for the next.
    """
    timed = {name: step for name, step in steps.items() if not name.startswith("(")}
    for name, step in timed.items():
        yield Row(name, APP, size, Figure(step["s"]), (beside or {}).get(name))
    by_stall = sorted(timed, key=lambda name: -timed[name]["stall_ms"])
    too_long = [name for name in by_stall if timed[name]["stall_ms"] > LONGEST_STALL_MS]
    for name in too_long or by_stall[:1]:
        stall = Figure(timed[name]["stall_ms"], "ms")
        yield limited(f"longest stall: {name}", APP, size, stall, LONGEST_STALL_MS)
