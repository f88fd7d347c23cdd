"""The events in a recording, found as live monitoring would find them."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from faultlens.core.assets import Machine
from faultlens.core.context import Context
from faultlens.core.errors import naming
from faultlens.core.events import Event
from faultlens.core.recording import Recording
from faultlens.core.stream import Block, Piece
from faultlens.core.text import tr
from faultlens.core.verdicts import Verdicts
from faultlens.core.windows import Windows
from faultlens.io.held import HeldSource
from faultlens.jobs.critics import critic_for

if TYPE_CHECKING:
    from faultlens.vibration.judge import Judge


def events_in(
    recording: Recording, judge: "Judge", verdicts: Verdicts, threshold: float, context: Context
) -> Iterator[Event]:
    """`verdicts` are those of its windows, which need not be judged again."""
    from faultlens.io.feeds.files import Reader, stated_start
    from faultlens.monitoring.watcher import Watcher  # scipy is slow to import

    def recall(windows: Windows) -> Verdicts:
        bounds = windows.starts[0], windows.starts[-1] + 1
        return verdicts[slice(*np.searchsorted(verdicts.starts, bounds))]

    file = recording.source.file
    with naming(file):
        if isinstance(recording.source, HeldSource):
            reader = Reader(recording, Piece(str(file), modified_ns=time.time_ns()))
        else:
            piece = Piece(str(file), modified_ns=file.stat().st_mtime_ns)
            reader = Reader(recording, piece, stated_start(recording, None))
        critic = replace(critic_for(judge, reader.stream), threshold=threshold, recall=recall)
        is_unordered = (
            recording.info.is_stack
            and recording.record_starts_s() is None
            and not recording.info.snapshots
        )
        watcher = Watcher(reader.stream, Machine(), critic, "record" if is_unordered else "file")
    for block in reader.blocks():
        assert isinstance(block, Block)
        yield from (found for found in watcher.take(block) if isinstance(found, Event))
        context.progress(
            block.stop / recording.info.total_samples,
            tr("Finding events in {file}", file=file.name),
        )
