"""The analyst's tools, on a file that is in the page cache."""

from functools import partial

import peers
from harness import both_ways, has_bytes, has_rows
from inputs import SENSORS, SHORT_SECONDS

import faultlens.api as fl

LINES = 25_001


def bearing_check(path):
    return fl.bearing(fl.source(path, rpm=1800), bearing="6205")


def rows(inputs):
    table, picture = inputs.folder / "tool.csv", inputs.folder / "tool.png"

    def timed(feature, words, tool, check, beside=None, out=table):
        words = words[0], path, *words[1:], "--out", out
        return both_ways(
            feature, f"{seconds} s", words, lambda: tool(path).save(out), check, beside
        )

    for seconds in inputs.sizes(least=2):
        path = inputs.plant(seconds)
        welch, lines = peers.beside(peers.welch, path), has_rows(table, LINES)
        yield from timed("spectrum", ["spectrum"], fl.spectrum, lines, welch)
        yield from timed(
            "cepstrum", ["cepstrum"], fl.cepstrum, has_rows(table, 1000, 2 * LINES), welch
        )
        yield from timed(
            "spectrogram, as a picture",
            ["spectrogram"],
            fl.spectrogram,
            has_bytes(picture, 20_000, b"\x89PNG"),
            peers.beside(peers.spectrogram, path),
            picture,
        )
        yield from timed("kurtogram", ["kurtogram"], fl.kurtogram, has_rows(table, 10, 200))
        words = ["bearing", "--bearing", "6205", "--rpm", 1800]
        yield from timed("bearing check", words, bearing_check, has_rows(table, 3))

    for seconds in inputs.sizes(SHORT_SECONDS, least=2):
        path = inputs.plant(seconds)
        yield from timed(
            "envelope spectrum",
            ["spectrum", "--kind", "envelope"],
            partial(fl.spectrum, kind="envelope"),
            has_rows(table, 1000, LINES),
            peers.beside(peers.envelope_welch, path),
        )
        yield from timed(
            "filtered spectrum",
            ["spectrum", "--filter", 500, 5000],
            partial(fl.spectrum, passband_hz=(500, 5000)),
            lines,
            peers.beside(peers.filtered_welch, path),
        )
        limit, count = peers.beside(peers.read_and_fft, path), len(SENSORS)
        yield from timed(
            "levels of 13 channels", ["levels"], fl.levels, has_rows(table, count), limit
        )
        steps = has_rows(table, count * seconds)
        yield from timed(
            "trend of 13 channels",
            ["trend", "--step", 1],
            partial(fl.trend, step_s=1),
            steps,
            limit,
        )
