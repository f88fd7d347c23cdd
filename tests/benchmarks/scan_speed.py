"""The default scan of 13 channels at 50 kHz, from disk, in windows of 5,000 samples."""

from functools import partial

import peers
from harness import COMMAND, Row, both_ways, has_rows, uncache
from inputs import SENSORS, SHORT_SECONDS, WINDOWS_PER_SECOND

TIMES_THE_LIMIT = 10


def rows(inputs):
    out, peaks = inputs.folder / "verdicts.csv", []
    for seconds in inputs.sizes():
        from_disk = partial(uncache, path := inputs.plant(seconds))
        from_disk()
        limit = peers.beside(peers.read_and_fft, path)
        for feature, model, lanes in (
            ("scan from disk, each channel apart", inputs.model(), len(SENSORS)),
            ("scan from disk, channels together", inputs.model(per_channel=False), 1),
        ):
            for row in both_ways(
                feature,
                f"{seconds} s",
                ("scan", path, "--model", model, "--out", out),
                None,
                has_rows(out, seconds * WINDOWS_PER_SECOND * lanes),
                limit,
                from_disk,
                TIMES_THE_LIMIT,
            ):
                peaks += [row] * (row.way == COMMAND and lanes > 1)
                yield row
    usual, long = peaks
    before = usual.ours.memory.named(f"its memory on {usual.size}")
    yield Row("a scan's peak memory", COMMAND, long.size, long.ours.memory, before, at_most=1.1)

    events = inputs.folder / "events.csv"
    for seconds in inputs.sizes(SHORT_SECONDS, least=3):
        path, model = inputs.plant(seconds), inputs.model()
        yield from both_ways(
            "scan with events",
            f"{seconds} s",
            ("scan", path, "--model", model, "--out", out, "--events", events),
            None,
            has_rows(events, seconds // 3, 2 * seconds),
            peers.beside(peers.read_and_fft, path),
        )
