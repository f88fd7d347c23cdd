"""Running monitors, and making what they watch."""

import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from faultlens.core.assets import FeedSettings, Limits, Machine
from faultlens.core.context import Context
from faultlens.core.events import Event
from faultlens.core.stream import Block, Piece, Stream
from faultlens.jobs.monitor.supervise import MonitorSpec, monitor
from faultlens.jobs.runner import Done, run
from faultlens.jobs.workspace.alarms import AcknowledgeSpec, acknowledge
from faultlens.jobs.workspace.assets import SaveAssetSpec, save_asset
from faultlens.jobs.workspace.board import board_of
from faultlens.jobs.workspace.exports import ExportSpec, export_table
from faultlens.monitoring.watcher import Watcher
from faultlens.store.workspace.database import Workspace
from support import RATE, machine, read_csv, write_archive

FAULTLENS = sys.executable, "-m", "faultlens"


def struck(seconds, at_s, seed=0, channels=2, size=8.0, state="healthy"):
    """A machine that is hit at these times, on channel 0 hardest and first."""
    signal, since = machine(state, seconds, seed, channels), np.arange(400) / RATE
    ring = size * np.exp(-since / 0.006) * np.sin(2 * np.pi * 2100 * since)
    for moment in at_s:
        for channel in range(channels):
            own = signal[channel, round(moment * RATE) + 5 * channel :][:400]
            own += ring[: len(own)] / (1 + channel / 2)
    return signal


def stream_of(channels, rate=RATE, **more):
    return Stream(
        rate, "g", range(channels), tuple("ABCDEFGH"[:channels]), ("g",) * channels, **more
    )


def events_of(signal, stream=None, step=RATE, settings=None):
    stream = stream or stream_of(len(signal))
    watcher, found = Watcher(stream, settings or Machine(), None), []
    for start in range(0, signal.shape[1], step):
        samples, at_s = signal[:, start : start + step], start / stream.sample_rate_hz
        found += watcher.take(Block(stream, Piece("x"), start, samples, at_s, np.nan))
    return [each for each in [*found, *watcher.finish()] if isinstance(each, Event)]


def table_of(workspace, name):
    out = Path(workspace).parent / f"{name}.csv"
    return read_csv(export_table(ExportSpec(Path(workspace), name, out), Context()))


def starts_of(workspace):
    return [round(float(event["start_s"]), 2) for event in table_of(workspace, "events")]


def board(workspace):
    with Workspace(workspace) as opened:
        return board_of(opened)


def active_kinds(workspace):
    return {alarm.kind for alarm in board(workspace).alarms if alarm.cleared_at is None}


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
    return result


def add_asset(workspace, kind, address, name="Pump", model=None, speed=1, **limits):
    settings = Machine(
        feed=FeedSettings(kind=kind, address=str(address), speed=speed), limits=Limits(**limits)
    )
    return save_asset(SaveAssetSpec(workspace, None, name, settings, model), Context())


@contextmanager
def monitoring(workspace, asset=None):
    """Yields the list of what it emits."""
    stop, news, outcome = threading.Event(), [], []
    spec, context = MonitorSpec(workspace, asset and asset.id), Context(news.append, stop.is_set)
    thread = threading.Thread(target=lambda: outcome.append(run(monitor, spec, context)))
    thread.start()
    try:
        yield news
    finally:
        stop.set()
        thread.join()
    assert isinstance(outcome[0], Done), outcome


def killed_at_random(folder, kills, random):
    """Kills a replay again and again, and holds the workspace to all that was ever said of it."""
    hits = np.arange(2, 40 * kills + 2, 0.5).round(2).tolist()
    write_archive(folder / "hits.h5", struck(hits[-1] + 1, hits))
    workspace, said, acknowledged = folder / "ws", {}, {}
    command = [*FAULTLENS, "monitor", folder / "hits.h5", "--workspace", workspace, "--verbose"]
    for _ in range(kills):
        with subprocess.Popen(
            [*command, "--speed", "60"], stdout=subprocess.PIPE, text=True
        ) as child:
            lines = [child.stdout.readline()]
            seen = {alarm.id: alarm.calls for alarm in board(workspace).alarms}
            acknowledge(AcknowledgeSpec(workspace, seen, "Kim"), Context())
            acknowledged |= seen
            time.sleep(random.uniform(0, 0.25))
            child.kill()
            lines += child.stdout.readlines()
        for words in (line.split() for line in lines if line.startswith("Event")):
            said[words[1].strip(":")] = float(words[6].strip("("))
        stored = {event["id"]: float(event["start_s"]) for event in table_of(workspace, "events")}
        assert all(abs(stored[number] - at_s) < 1e-3 for number, at_s in said.items())
        now = {alarm.id: alarm for alarm in board(workspace).alarms}
        for number, calls in acknowledged.items():  # a new cause rightly calls again
            assert now[number].acknowledged_by == "Kim" or now[number].calls > calls
        with closing(
            sqlite3.connect(workspace / "workspace.db")
        ) as database:  # so that each run raises a new one
            database.execute("UPDATE alarms SET cleared_at = last_at")
            database.commit()
    subprocess.run([*command, "--fast"], check=True, capture_output=True)
    assert starts_of(workspace) == hits
    assert {event["has_waveform"] for event in table_of(workspace, "events")} == {"1"}
    with closing(sqlite3.connect(workspace / "workspace.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    kept = sum(alarm.acknowledged_by == "Kim" for alarm in board(workspace).alarms)
    return (
        f"{kills} kills: {len(said):,} reported events and {kept} acknowledgements kept, "
        f"{len(hits):,} impacts stored once each"
    )
