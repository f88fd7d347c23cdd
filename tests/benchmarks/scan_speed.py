"""The default scan of 13 channels at 50 kHz, in windows of 5,000 samples."""

from functools import partial

import peers
from harness import COMMAND, Row, both_ways, has_rows, uncache
from inputs import SENSORS, SHORT_SECONDS, WINDOWS_PER_SECOND

import faultlens.api as fl

TIMES_THE_LIMIT = 10


def rows(inputs):
    out, events = inputs.folder / "verdicts.csv", inputs.folder / "events.csv"
    apart, together, peaks = inputs.model(), inputs.model(per_channel=False), []

    def timed(feature, model, lanes, *more):
        return both_ways(
            feature,
            f"{seconds} s",
            ("scan", path, "--model", model, "--out", out),
            partial(fl.scan_to_file, path, model, out),
            has_rows(out, seconds * WINDOWS_PER_SECOND * lanes),
            *more,
        )

    for seconds in inputs.sizes():
        from_disk = partial(uncache, path := inputs.plant(seconds))
        from_disk()
        target = peers.beside(peers.read_and_fft, path), from_disk, TIMES_THE_LIMIT
        for row in timed("scan from disk, each channel apart", apart, len(SENSORS), *target):
            peaks += [row] * (row.way == COMMAND)
            yield row
        yield from timed("scan from disk, channels together", together, 1, *target)
        cached = peers.beside(peers.read_and_fft, path)
        yield from timed("scan from the page cache, each apart", apart, len(SENSORS), cached)
    usual, long = peaks
    before = usual.ours.memory.named(f"its memory on {usual.size}")
    yield Row("a scan's peak memory", COMMAND, long.size, long.ours.memory, before, at_most=1.1)

    for seconds in inputs.sizes(SHORT_SECONDS, least=3):
        path = inputs.plant(seconds)
        yield from both_ways(
            "scan with events",
            f"{seconds} s",
            ("scan", path, "--model", apart, "--out", out, "--events", events),
            partial(fl.scan_to_file, path, apart, out, events=events),
            has_rows(events, seconds // 3, 2 * seconds),
            peers.beside(peers.read_and_fft, path),
        )
