"""Writing 13 channels in other formats, and reading them back from CSV."""

import os
from functools import partial

import peers
from harness import both_ways, has_bytes
from inputs import SAMPLE_RATE_HZ, SENSORS, SHORT_SECONDS

import faultlens.api as fl

HDF5 = b"\x89HDF"


def rows(inputs):
    archive, sound, text, theirs = (
        inputs.folder / name for name in ("copy.h5", "copy.wav", "copy.csv", "theirs")
    )
    for seconds in inputs.sizes(SHORT_SECONDS):
        path, values = inputs.plant(seconds), len(SENSORS) * seconds * SAMPLE_RATE_HZ
        for feature, out, head, peer in (
            ("convert to HDF5", archive, HDF5, peers.copy_archive),
            ("convert to WAV", sound, b"RIFF", peers.write_wav),
        ):
            yield from both_ways(
                feature,
                f"{seconds} s",
                ("convert", path, "--out", out),
                partial(fl.convert, path, out),
                has_bytes(out, 4 * values, head),
                peers.beside(peer, path, theirs.with_suffix(out.suffix)),
            )

        span_s, values = seconds / 40, values // 40
        yield from both_ways(
            "convert to CSV",
            f"{span_s:g} s",
            ("convert", path, "--stop", span_s, "--out", text),
            partial(fl.convert, path, text, stop_s=span_s),
            has_bytes(text, 8 * values, b"time_s"),
            peers.beside(peers.write_csv, path, span_s, table := theirs.with_suffix(".csv")),
        )
        yield from both_ways(
            "import that CSV",
            f"{table.stat().st_size / 1e6:.2g} MB",
            ("convert", table, "--out", archive),
            partial(fl.convert, table, archive),
            has_bytes(archive, 4 * values, HDF5),
            peers.beside(peers.read_csv, table),
            prepare=lambda table=table: os.utime(table),  # or the cache's copy would serve
        )
