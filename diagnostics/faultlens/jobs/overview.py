"""A pyramid of lowest and highest values, from which any long view is drawn at once.

Its coarse level is held in memory, and a long signal has a fine one too, in the cache.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.cache import cache_path, still_cached, trim_cache, version_of
from faultlens.core.context import Context
from faultlens.core.limits import MAX_OVERVIEW_VALUES
from faultlens.core.output import replacing
from faultlens.core.pace import Pace
from faultlens.core.recording import Recording, Source
from faultlens.core.text import tr
from faultlens.io.archives import open_recording
from faultlens.signal.extremes import extremes_between, grouped

_COARSE_BINS = 2**15
_FINEST_SAMPLES = 128
_MOST_FINE_VALUES = 2**26
_BLOCK_VALUES = 2**21
_WORTH_KEEPING_VALUES = 2**23
_REDRAW_S = 0.15
_LOW, _HIGH, _GAP = _PARTS = range(3)


@dataclass(frozen=True)
class OverviewSpec:
    source: Source
    channels: range


@dataclass(frozen=True)
class Overview:
    channels: range
    coarse: Floats  # bins x channels x (low, high, gap); it fills as the signal is read
    coarse_samples: int
    fine_samples: int
    file: Path | None = None  # once it is whole: the fine level, and then the coarse one
    is_whole: bool = False

    def bins(self, span: range, columns: int) -> tuple[Floats, int] | None:
        """Those that cover a span with one or more to a column, and the samples in each."""
        for size in (self.coarse_samples, self.fine_samples):
            first, last = span.start // size, -(-span.stop // size)
            if len(span) < size * columns:
                continue
            if size == self.coarse_samples:
                return self.coarse[first:last], size
            if self.file and still_cached(self.file):
                row = self.coarse[0].size
                values = np.fromfile(
                    self.file, np.float32, (last - first) * row, offset=4 * row * first
                )
                return values.reshape(-1, *self.coarse.shape[1:]), size
        return None


def merged(bins: Floats, edges: np.ndarray) -> Floats:
    """The bins from each edge to the next, as one."""
    groups = grouped(bins, edges)
    joined = np.fmax.reduce(groups)
    joined[..., _LOW] = np.fmin.reduce(groups)[..., _LOW]
    return np.asarray(joined)


def _empty(channels: range, samples: int) -> Overview:
    coarse = -(-samples // _COARSE_BINS)
    fine = max(_FINEST_SAMPLES, -(-samples * len(channels) * len(_PARTS) // _MOST_FINE_VALUES))
    fine = min(fine, coarse)
    coarse = -(-coarse // fine) * fine
    bins = np.full((-(-samples // coarse), len(channels), len(_PARTS)), np.nan, np.float32)
    return Overview(channels, bins, coarse, fine)


def _fine_blocks(recording: Recording, overview: Overview) -> Iterator[tuple[float, Floats]]:
    total, size = recording.info.total_samples, overview.fine_samples
    step = max(1, _BLOCK_VALUES // len(overview.channels) // size) * size
    per_coarse = overview.coarse_samples // size
    for start in range(0, total, step):
        block = recording.read(overview.channels, start, min(start + step, total))
        bins = np.array(extremes_between(block, np.arange(0, block.shape[1], size)), np.float32).T
        first, into = divmod(start // size, per_coarse)
        coarse = merged(bins, np.arange(-into, len(bins), per_coarse).clip(0))
        coarse[:1] = merged(np.array([coarse[0], overview.coarse[first]]), np.array([0]))
        overview.coarse[first : first + len(coarse)] = coarse
        yield min(1, (start + step) / total), np.ascontiguousarray(bins)


def _path(spec: OverviewSpec, recording: Recording) -> Path:
    info, file = recording.info, spec.source.file
    members = [file / snapshot.file for snapshot in info.snapshots] or [file]
    versions = [version_of(member) for member in members if member.exists()]
    key = file.resolve(), versions, info.path, info.shape, info.layout, info.gain, spec.channels
    return cache_path(key, ".overview")


def build_overview(spec: OverviewSpec, context: Context) -> Overview | None:
    """Emits the `Overview` so far. None for a signal that would take hours to read."""
    with open_recording(spec.source) as recording, ExitStack() as stack:
        samples = recording.info.total_samples
        if samples * len(spec.channels) > MAX_OVERVIEW_VALUES:
            return None
        overview, path, draft = _empty(spec.channels, samples), None, None
        if samples * len(spec.channels) >= _WORTH_KEEPING_VALUES:
            path = _path(spec, recording)
            offset = -(-samples // overview.fine_samples) * overview.coarse[0].nbytes
            if still_cached(path) and path.stat().st_size == offset + overview.coarse.nbytes:
                coarse = np.fromfile(path, np.float32, offset=offset).reshape(overview.coarse.shape)
                return replace(overview, coarse=coarse, file=path, is_whole=True)
            draft = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        redraw = Pace(_REDRAW_S)
        for share, bins in _fine_blocks(recording, overview):
            context.check()
            if draft:
                draft.write(bins.data)
            if redraw.is_due():
                context.progress(share, tr("Reading the whole signal"))
                context.emit(overview)
        if draft:
            draft.write(overview.coarse.data)
    if path:
        trim_cache(keep=path)
    return replace(overview, file=path, is_whole=True)
