"""The analyst's tools, on a file that is in the page cache."""

import peers
from harness import both_ways, has_bytes, has_rows
from inputs import SENSORS, SHORT_SECONDS

LINES = 25_001


def rows(inputs):
    table, picture = inputs.folder / "tool.csv", inputs.folder / "tool.png"

    def timed(feature, words, work, check, beside=None, out=table):
        words = words[0], path, *words[1:], "--out", out
        return both_ways(feature, f"{seconds} s", words, work, check, beside)

    for seconds in inputs.sizes(least=2):
        path = inputs.plant(seconds)
        welch, lines = peers.beside(peers.welch, path), has_rows(table, LINES)
        yield from timed("spectrum", ["spectrum"], None, lines, welch)
        yield from timed("cepstrum", ["cepstrum"], None, has_rows(table, 1000, 2 * LINES), welch)
        yield from timed(
            "spectrogram, as a picture",
            ["spectrogram"],
            None,
            has_bytes(picture, 20_000, b"\x89PNG"),
            peers.beside(peers.spectrogram, path),
            picture,
        )
        yield from timed("kurtogram", ["kurtogram"], None, has_rows(table, 10, 200))
        words = ["bearing", "--bearing", "6205", "--rpm", 1800]
        yield from timed("bearing check", words, None, has_rows(table, 3))

    for seconds in inputs.sizes(SHORT_SECONDS, least=2):
        path = inputs.plant(seconds)
        yield from timed(
            "envelope spectrum",
            ["spectrum", "--kind", "envelope"],
            None,
            has_rows(table, 1000, LINES),
            peers.beside(peers.envelope_welch, path),
        )
        yield from timed(
            "filtered spectrum",
            ["spectrum", "--filter", 500, 5000],
            None,
            lines,
            peers.beside(peers.filtered_welch, path),
        )
        limit, count = peers.beside(peers.read_and_fft, path), len(SENSORS)
        yield from timed("levels of 13 channels", ["levels"], None, has_rows(table, count), limit)
        steps = has_rows(table, count * seconds)
        yield from timed("trend of 13 channels", ["trend", "--step", 1], None, steps, limit)
