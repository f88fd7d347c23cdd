"""Long runs of `faultlens monitor` on the simulated plant: healthy, storm, kills and channels."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))
from faultlens.simulation.background import background
from monitored import FAULTLENS, killed_at_random, table_of
from support import write_archive


def watched(folder, *words):
    """Prints its last line, the time that it took, and its memory along the way."""
    began, memory = time.perf_counter(), []
    command = [*FAULTLENS, "monitor", *map(str, words), "--fast", "--workspace", folder / "ws"]
    with (folder / "out.txt").open("w") as out, psutil.Popen(command, stdout=out) as child:
        while child.poll() is None:
            memory.append(child.memory_info().rss / 1e6)
            time.sleep(0.2)
    tenths = [f"{np.median(part):.0f}" for part in np.array_split(memory, 10)]
    print(
        (folder / "out.txt").read_text().splitlines()[-1], f"in {time.perf_counter() - began:.0f} s"
    )
    print("  MB in each tenth of the run:", *tenths)
    for alarm in table_of(folder / "ws", "alarms"):
        print(f"  alarm at {alarm['start_s']} s: {alarm['causes']}, {alarm['count']} times")


def healthy(folder):
    watched(folder, "demo:healthy", "--seconds", 8 * 3600, "--seed", 8)


def storm(folder):
    subprocess.run(
        [*FAULTLENS, "workspace", "--cap", "1", "--workspace", folder / "ws"], check=True
    )
    watched(folder, "demo:storm", "--seconds", 3602)
    kept = sum(event["has_waveform"] == "1" for event in table_of(folder / "ws", "events"))
    size = sum(file.stat().st_size for file in (folder / "ws").glob("workspace.db*"))
    print(f"  {kept:,} waveforms kept in {size / 1e9:.2f} GB, under a cap of 1 GB")


def kills(folder):
    print(killed_at_random(folder, 100, np.random.default_rng(1)))


def channels(folder):
    """Two monitors replay at the true speed, with a model that judges each channel."""
    seconds, rate = 20, 50_000
    quiet = np.concatenate([background(seed, 0, seconds * rate) for seed in range(4)])
    write_archive(folder / "learn.h5", background(9, 0, seconds * rate), rate=rate, unit="g")
    train = (
        "train",
        folder / "learn.h5",
        "--label",
        "Normal",
        "--per-channel",
        "--out",
        folder / "m",
    )
    subprocess.run([*FAULTLENS, *train], check=True, capture_output=True)
    for each in (64, 128, 160, 192, 224, 256, 320):
        write_archive(
            folder / "many.h5", np.resize(quiet, (each, seconds * rate)), rate=rate, unit="g"
        )
        command = [
            *FAULTLENS,
            "monitor",
            folder / "many.h5",
            "--model",
            folder / "m",
            "--speed",
            "1",
        ]
        pair = [
            psutil.Popen(
                [*command, "--workspace", folder / f"ws{each}", "--asset", name],
                stdout=subprocess.DEVNULL,
            )
            for name in "ab"
        ]
        behind_s = max(falling_behind(folder / f"ws{each}", pair, seconds))
        print(f"2 x {each} channels: {behind_s:.2f} s behind after {seconds} s")
        if behind_s > 0.5:
            return


def falling_behind(workspace, children, seconds):
    """From when each live view first moved to when it had shown everything."""
    from faultlens.jobs.workspace.board import open_view

    views, began, ended = {}, {}, {}
    while any(child.poll() is None for child in children):
        for path in set(workspace.glob("live/*.npy")) - views.keys():
            if view := open_view(path, None):
                views[path], began[path] = view, time.perf_counter()
        for path, view in views.items():
            if view.count("columns") * view.about.column_s > seconds - 0.01:
                ended.setdefault(path, time.perf_counter())
        time.sleep(0.02)
    assert len(ended) == len(children)
    return [ended[path] - began[path] - seconds for path in ended]


if __name__ == "__main__":
    runs = {run.__name__: run for run in (healthy, storm, kills, channels)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=runs)
    with tempfile.TemporaryDirectory() as temporary:
        runs[parser.parse_args().run](Path(temporary))
