"""Scan 13 simulated channels at 50 kHz from disk, with each method, beside the limit.

Run it on an idle machine. It needs 2 GB of temporary space, and exits 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import h5py
import psutil
from scipy import fft

from faultlens.core.context import Context
from faultlens.core.examples import Labelled
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.jobs.simulate import PlantSpec, RecordsSpec, simulate_plant, simulate_records
from faultlens.jobs.train import TrainSpec, train
from faultlens_resources import DEMO_MODEL

WINDOWS_PER_SECOND = 130


def uncache(path):
    if hasattr(os, "posix_fadvise"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def timed(name, work, path, seconds):
    uncache(path)
    began = time.perf_counter()
    peak_mb = work(path)
    rate = seconds * WINDOWS_PER_SECOND / (time.perf_counter() - began)
    memory = f"{peak_mb:6.0f} MB" if peak_mb else ""
    print(f"{name:30}{seconds:5} s{rate:9.0f} windows/s{rate / 130:8.1f} × real time{memory}")
    return rate, peak_mb


def read_and_fft(path):
    with h5py.File(path) as file:
        signal = file["signal"]
        for start in range(0, signal.shape[1], 100_000):
            fft.rfft(signal[:, start : start + 100_000].reshape(-1, 5000), workers=-1)


def through_the_api(model):
    def work(path):
        scan(ScanSpec((Source(path),), model, path.with_suffix(".csv")), Context())

    return work


def through_the_command(model, path):
    words = "scan", path, "--model", model, "--out", path.with_suffix(".csv")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process, peak = psutil.Popen([sys.executable, "-m", "faultlens", *words], **quiet), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    assert process.returncode == 0
    return peak / 1e6


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {
            seconds: simulate_plant(PlantSpec(folder / f"{seconds}.h5", seconds, seed=9), Context())
            for seconds in (2, 60, 600)
        }
        spec = RecordsSpec(
            folder / "records.h5", 40, ("Normal", "Wave", "Noise", "Check", "Impact")
        )
        records = Source(simulate_records(spec, Context()))
        # A network's speed does not depend on its weights, so one step of training is enough.
        for name, labels, recipe in (
            ("default", records, Recipe(per_channel=True)),
            ("joint", (Labelled(Source(files[60]), "Normal"),), Recipe()),
            ("ensemble", records, Recipe("ensemble", per_channel=True, steps=1)),
            ("paper", records, Recipe(preset="paper", per_channel=True, steps=1)),
        ):
            train(TrainSpec(labels, folder / name, recipe), Context())
        through_the_api(DEMO_MODEL)(files[2])

        limit, _ = timed("read and FFT, nothing more", read_and_fft, files[600], 600)
        default, _ = timed("default, API", through_the_api(folder / "default"), files[600], 600)
        command = partial(through_the_command, folder / "default")
        _, short_mb = timed("default, command line", command, files[60], 60)
        apart, long_mb = timed("default, command line", command, files[600], 600)
        command = partial(through_the_command, folder / "joint")
        joint, _ = timed("default, 13 together, command", command, files[600], 600)
        vae, _ = timed("VAE, API", through_the_api(DEMO_MODEL), files[600], 600)
        timed("VAE, command line", partial(through_the_command, DEMO_MODEL), files[600], 600)
        paper, _ = timed("VAE as published, API", through_the_api(folder / "paper"), files[2], 2)
        timed("ensemble, API", through_the_api(folder / "ensemble"), files[60], 60)

    print(f"default: {default / limit:.2f} of the limit. VAE: {vae / paper:.0f} × as published")
    targets = {
        "20 × real time": min(apart, joint) >= 20 * WINDOWS_PER_SECOND,
        "the VAE at 200 × its published size": vae >= 200 * paper,
        "memory within 10% at ten times the length": long_mb <= 1.1 * short_mb,
    }
    for target, met in targets.items():
        print("met:" if met else "MISSED:", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
