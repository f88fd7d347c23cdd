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


def both_ways(feature, size, words, work, check, beside=None, prepare=lambda: None, at_most=None):
    """A feature's row as a command, and as a call whose imports are already made.

    `check` fails unless the output is there, and `beside` has a figure for each way.
    """

    def timed(timer, *arguments):
        prepare()
        figure = timer(*arguments)
        check(figure.result)
        return replace(figure, result=None)

    beside = beside or {}
    yield Row(feature, COMMAND, size, timed(command, *words), beside.get(COMMAND), at_most)
    if work:
        modules, figure = len(sys.modules), timed(call, work)
        figure = figure if len(sys.modules) == modules else timed(call, work)
        yield Row(feature, PYTHON, size, figure, beside.get(PYTHON), at_most)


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


def has_rows(table, least, most=None):
    """A check on a CSV, or on the data frame that a call returns instead.

    It removes the file, which then cannot vouch for a later run.
    """

    def check(result):
        is_returned = hasattr(result, "columns")
        count = len(result) if is_returned else table.read_bytes().count(b"\n") - 1
        assert least <= count <= (most or least), f"{table.name} has {count} rows"
        table.unlink(missing_ok=True)

    return check


def has_bytes(path, least, head=b""):
    """The same for any other file, which must begin with `head`."""

    def check(_):
        with path.open("rb") as file:
            assert file.read(len(head)) == head, path.name
        assert path.stat().st_size >= least, f"{path.name} has {path.stat().st_size} bytes"
        path.unlink()

    return check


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
