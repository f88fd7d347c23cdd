"""Runs a reader on spoilt files in a forked child, under caps, and holds it to the contract:
a result, or an InputError that names the file. Linux only.
"""

import faulthandler
import json
import os
import resource
import shutil
import signal
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from pathlib import Path
from random import Random

import psutil

from faultlens.core.errors import InputError
from faultlens.io.probe import Probe
from fuzz.mutations import mutated


@dataclass(frozen=True)
class Target:
    read: Callable  # a path, in FaultLens's home
    samples: Mapping  # by name, a sound file's content or a function that writes it
    is_slow_to_load: bool = False


@dataclass(frozen=True)
class Caps:
    cpu_s: float = 5
    wall_s: int = 120
    memory_bytes: int = 2**30  # beyond what the child holds once it has read the sound files
    file_bytes: int = 2**28


USUAL_CAPS = Caps()


@dataclass
class Tally:
    outcomes: Counter = field(default_factory=Counter)
    faults: dict = field(default_factory=dict)  # the first file that showed each


def _bytes_of(samples, folder):
    for name, sample in samples.items():
        if callable(sample):
            sample(folder / name)
            sample = (folder / name).read_bytes()
        yield name, sample.encode() if isinstance(sample, str) else sample


def _place(error):
    frames = traceback.extract_tb(error.__traceback__)
    frame = [frames[-1], *(frame for frame in frames if "/faultlens/" in frame.filename)][-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"


def _outcome(read, path):
    try:
        read(path)
    except InputError as error:
        cause = error
        while cause := cause.__cause__:
            if isinstance(cause, MemoryError) and _touched_much():
                return _place(cause)
        return "refused" if path.name in str(error) else f"no file is named: {_place(error)}"
    except Exception as error:  # noqa: BLE001 (any other is what is sought)
        return _place(error)
    return "read"


def _touched_much():
    """Asking for a vast block and being refused at once is not running away."""
    now = psutil.Process().memory_info().rss
    return (
        1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        > now + USUAL_CAPS.memory_bytes / 2
    )


def _in_a_fresh_home(folder, name, data):
    shutil.rmtree(home := folder / "home", ignore_errors=True)
    home.mkdir()
    os.environ["FAULTLENS_HOME"] = str(home)
    (home / name).write_bytes(data)
    return home / name


def _probe_here(tell):
    """The real probe would report a fault of ours as damage to the file."""

    def ask(probe, reader, path, *_, **__):
        tell("enter")
        try:
            return reader(path, lambda share: None)
        finally:
            tell("leave")

    Probe.ask = ask


def _child(target, sound, numbers, seed, folder, caps, tell):
    _probe_here(tell)
    for name, data in sound:  # they must be read, and they load what the reader needs
        target.read(_in_a_fresh_home(folder, name, data))
    most = psutil.Process().memory_info().vms + caps.memory_bytes
    resource.setrlimit(resource.RLIMIT_AS, (most, most))
    resource.setrlimit(resource.RLIMIT_FSIZE, (caps.file_bytes, caps.file_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with (folder / "stack.txt").open("w") as stack:
        os.dup2(stack.fileno(), 2)
    faulthandler.enable(2)
    for cap in (signal.SIGPROF, signal.SIGALRM, signal.SIGXFSZ):
        signal.signal(cap, signal.SIG_DFL)  # which ends the child, even within a library
        faulthandler.register(cap, 2, chain=True)
    for number in numbers:
        random = Random(f"{seed} {number}")
        name, data = random.choice(sound)
        tell("spoil", number)
        signal.setitimer(signal.ITIMER_PROF, caps.cpu_s)
        path = _in_a_fresh_home(folder, name, mutated(data, random))
        tell("begin", name)
        signal.setitimer(signal.ITIMER_PROF, caps.cpu_s)
        signal.alarm(caps.wall_s)
        outcome = _outcome(target.read, path)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if outcome not in ("read", "refused"):
            shutil.copy(path, folder / f"{number}-{name}")
        tell("end", outcome)
        if "MemoryError" in outcome:  # its peak would count against the next
            return


def _death(status, is_in_the_probe, folder):
    cause = signal.Signals(os.WTERMSIG(status))
    stack = [line for line in (folder / "stack.txt").read_text().splitlines() if "File" in line]
    # A library that crashes or hangs is what the probe is for. Our own code may do neither.
    is_native = cause in (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGBUS)
    is_hdf5_loop = cause == signal.SIGPROF and "/h5py/" in "".join(stack[:1])
    if is_in_the_probe and (is_native or is_hdf5_loop):
        return "contained"
    ours = next((line for line in stack if "/faultlens/" in line), "")
    words = {signal.SIGPROF: "hang", signal.SIGALRM: "hang", signal.SIGXFSZ: "runaway file"}
    return f"{words.get(cause, cause.name)} at {ours.rpartition('/')[2]}"


def _forked(work):
    """The child's process id, and the lines that it tells."""
    heard, told = os.pipe()
    if child := os.fork():
        os.close(told)
        return child, os.fdopen(heard)
    try:
        work(lambda *words: os.write(told, f"{json.dumps(words)}\n".encode()))
        os._exit(0)
    except BaseException:  # noqa: BLE001 (a child must never return into its parent's code)
        traceback.print_exc(file=sys.stdout)
        sys.stdout.flush()
        os._exit(1)


def fuzz(target, seed, folder, cases, seconds, caps=USUAL_CAPS):
    """Until either the cases or the seconds are spent. Files that show a fault stay in `folder`."""
    folder.mkdir(parents=True)
    sound, tally, first = list(_bytes_of(target.samples, folder)), Tally(), 0
    until = time.monotonic() + seconds

    def note(outcome, file):
        is_kept = outcome in ("read", "refused", "contained")
        tally.outcomes[outcome if is_kept else "faults"] += 1
        if not is_kept:
            tally.faults.setdefault(outcome, file)

    while first < cases and time.monotonic() < until:
        numbers = takewhile(lambda _: time.monotonic() < until, range(first, cases))
        child, lines = _forked(partial(_child, target, sound, numbers, seed, folder, caps))
        name, depth, step = None, 0, None
        with lines:
            for step, *words in map(json.loads, lines):
                depth += (step == "enter") - (step == "leave")
                if step == "spoil":
                    first = words[0] + 1
                elif step == "begin":
                    name = words[0]
                elif step == "end":
                    note(words[0], folder / f"{first - 1}-{name}")
                    name = None
        status = os.waitpid(child, 0)[1]
        if status and not (os.WIFSIGNALED(status) and (name or step == "spoil")):
            raise RuntimeError("a sound sample was not read, or the mutator failed")
        if status and name:  # and not the library that spoils a file a second time
            file = shutil.copy(folder / "home" / name, folder / f"{first - 1}-{name}")
            note(_death(status, depth > 0, folder), file)
    return tally
