"""The rows that a section yields, and the ways to time a call, a command and a fresh process.

Timed processes import this too, so it imports nothing heavy until it is needed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event, Thread

APP, COMMAND, PYTHON = "app", "command", "Python"
LONGEST_PROCESS_S = 300


@dataclass(frozen=True)
class Figure:
    """Less is always better, so a rate is given as the time that one thing takes."""

    value: float
    unit: str = "s"
    name: str = ""  # of a peer or a limit
    peak_mb: float | None = None
    cpu_s: float | None = None
    result: object = field(default=None, repr=False)  # what the work returned or printed

    def named(self, name):
        return replace(self, name=name)

    def times(self, factor):
        return Figure(self.value * factor, self.unit, self.name)

    @property
    def memory(self):
        return Figure(self.peak_mb, "MB", self.name)


@dataclass(frozen=True)
class Row:
    feature: str
    way: str
    size: str
    ours: Figure
    beside: Figure | None = None
    at_most: float | None = None  # the target, for ours divided by the figure beside it

    def __post_init__(self):
        assert self.beside is None or self.beside.unit == self.ours.unit, self

    @property
    def ratio(self):
        return self.beside and self.ours.value / self.beside.value

    @property
    def is_missed(self):
        return self.at_most is not None and self.ratio > self.at_most


def limited(feature, way, size, ours, limit):
    """A row whose target is a fixed figure, in the unit of ours."""
    return Row(feature, way, size, ours, Figure(limit, ours.unit, "the limit"), at_most=1)


def call(work, *arguments, **options):
    """The time of a call in this process."""
    began, cpu = time.perf_counter(), time.process_time() + _children_cpu_s()
    result = work(*arguments, **options)
    took = time.perf_counter() - began
    return Figure(took, cpu_s=time.process_time() + _children_cpu_s() - cpu, result=result)


def python(*words):
    """The time of a whole interpreter, which must succeed. The result is what it printed."""
    import psutil

    peaks, ended = [0], Event()

    def watch():
        family = [process]
        while not ended.wait(0.02):
            with suppress(psutil.Error):
                if len(peaks) % 10 == 0:  # finding them costs much more than asking them
                    family = [process, *process.children(recursive=True)]
            peaks.append(sum(map(_resident, family)))
            if time.perf_counter() - began > LONGEST_PROCESS_S:
                process.kill()

    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        began, cpu = time.perf_counter(), _children_cpu_s()
        child = subprocess.Popen([sys.executable, *map(str, words)], stdout=out, stderr=errors)
        process, watcher = psutil.Process(child.pid), Thread(target=watch)
        watcher.start()
        code = child.wait()
        took = time.perf_counter() - began
        ended.set()
        watcher.join()
        assert code == 0, f"{words} exited {code}:\n{_text_of(errors)}"
        cpu = _children_cpu_s() - cpu
        return Figure(took, peak_mb=max(peaks) / 1e6, cpu_s=cpu, result=_text_of(out))


def command(*words):
    return python("-m", "faultlens", *words)


def fresh_process(work, *arguments):
    """Calls a module's function, with the arguments as text, in a process with a home of its own.

    The result is what it returned, through JSON. It can time its start-up with `since_launch`.
    """
    module, name = work.__module__, work.__name__
    script = (
        f"import json, sys; sys.path.insert(0, {str(Path(__file__).parent)!r}); import {module}\n"
        f"print('\\n' + json.dumps({module}.{name}(*sys.argv[1:])))"
    )
    home = os.environ["FAULTLENS_HOME"]
    os.environ["FAULTLENS_HOME"] = tempfile.mkdtemp(dir=Path(home).parent)
    os.environ["BENCHMARK_LAUNCH"] = repr(time.time())
    try:
        timed = python("-c", script, *arguments)
    finally:
        os.environ["FAULTLENS_HOME"] = home
    return replace(timed, result=json.loads(timed.result.splitlines()[-1]))


def since_launch():
    return time.time() - float(os.environ["BENCHMARK_LAUNCH"])


def medians(*timings, turns=3):
    """Each timing's middle figure. They take turns, so that a busy moment touches them alike."""
    rounds = [[timing() for timing in timings] for _ in range(turns)]
    ranked = [sorted(each, key=lambda one: one.value) for each in zip(*rounds, strict=True)]
    return [figures[turns // 2] for figures in ranked]


def uncache(*paths):
    """The next reading of each comes from the disk, where the system can arrange that."""
    if hasattr(os, "posix_fadvise"):
        for path in paths:
            with path.open("rb") as file:
                os.fsync(file.fileno())  # pages that are still to be written would stay
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def taken_rows(table):
    """The rows of a CSV, which is removed so that it cannot vouch for a later run."""
    count = table.read_bytes().count(b"\n") - 1
    table.unlink()
    return count


def _children_cpu_s():
    return sum(os.times()[2:4])


def _resident(process):
    import psutil

    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _text_of(file):
    file.seek(0)
    return file.read().decode(errors="replace")
