"""From an asset's settings to its feed."""

import time
from collections.abc import Callable
from contextlib import closing
from datetime import tzinfo
from pathlib import Path

from faultlens.core.assets import FeedSettings
from faultlens.core.errors import InputError, naming
from faultlens.core.stream import Block, Feed, Past
from faultlens.core.text import tr

_BLOCKS_PER_S = 40  # so that a plot scrolls smoothly
_LONGEST_WAIT_S = 0.05


def _paced(feed: Feed, speed: float) -> Feed:
    """Each block when its last sample is due. What was dealt with before takes no time."""
    due = None
    with closing(feed):
        for block in feed:
            assert isinstance(block, Block)
            fresh = max(0, block.stop - max(block.start, block.piece.done))
            due = (due or time.monotonic()) + fresh / block.stream.sample_rate_hz / speed
            while (wait_s := due - time.monotonic()) > _LONGEST_WAIT_S:
                yield None
            time.sleep(max(0, wait_s))
            yield block


def open_feed(
    settings: FeedSettings, past: Past, zone: tzinfo, until_idle: bool, client_id: Callable[[], str]
) -> Feed:
    from faultlens.io.feeds import files, folder, growing, mqtt
    from faultlens.simulation.feed import simulated

    block_s = settings.speed / _BLOCKS_PER_S
    match settings.kind:
        case "folder":
            return folder.watched(Path(settings.address), settings.source, past, zone, until_idle)
        case "growing":
            return growing.followed(settings.source(), past, zone)
        case "mqtt":
            return mqtt.subscribed(settings, past, zone, client_id())
        case "demo":
            feed = simulated(settings, past, block_s)
        case "replay":
            feed = files.replayed(settings.source(), past, zone, block_s)
    return _paced(feed, settings.speed) if settings.speed else feed


def checked(settings: FeedSettings) -> FeedSettings:
    """With any path made absolute. It connects to nothing."""
    if settings.kind == "demo":
        from faultlens.simulation.feed import scene_of

        if settings.is_replay and not settings.seconds:
            raise InputError(
                tr("At another speed than 1, the demo plant needs a length in seconds.")
            )
        return settings.changed(address=scene_of(settings.address))
    if settings.kind == "mqtt":
        from faultlens.io.feeds.mqtt import Broker

        Broker.at(settings.address)
        return settings
    if not settings.address.strip():
        raise InputError(tr("Choose the file or folder to read."))
    path = Path(settings.address).absolute()
    with naming(settings.address):
        if settings.kind == "folder" and path.is_file():
            raise InputError(tr("is a file, and not a folder to watch."))
        if settings.kind == "growing" and path.is_dir():
            raise InputError(tr("is a folder, and not an HDF5 file to follow."))
    return settings.changed(address=str(path))
