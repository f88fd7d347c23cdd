"""Folders of many files, each a second of one sensor: on every core, on one, and on Dask."""

import os
from functools import partial
from unittest.mock import patch

import peers
from harness import COMMAND, PYTHON, Row, both_ways, call, command, has_rows
from inputs import WINDOWS_PER_SECOND

import faultlens.api as fl


def rows(inputs):
    from distributed import LocalCluster

    out, model = inputs.folder / "verdicts.csv", inputs.model()
    for count in inputs.sizes(300):
        folder, size = inputs.snapshots(count), f"{count:,} files"
        words = "scan", folder, "--model", model, "--out", out
        scan = partial(fl.scan_to_file, folder, model, out)
        is_whole = has_rows(out, count * WINDOWS_PER_SECOND)
        limit = peers.beside(peers.read_and_fft_each, folder)
        yield from both_ways("scan a folder", size, words, scan, is_whole, limit)

    alone = command(*words, "--jobs", 1)
    is_whole(alone)
    yield Row("the same on one core", COMMAND, size, alone, limit[COMMAND])
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    # Dask leaves settings for malloc in the environment, which would slow every later command.
    with patch.dict(os.environ), LocalCluster(n_workers=2, **options) as cluster:
        shared = call(scan, scheduler=cluster.scheduler_address)
    is_whole(shared)
    yield Row("the same on two Dask workers", PYTHON, size, shared, limit[PYTHON])
