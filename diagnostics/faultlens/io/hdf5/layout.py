"""Which axis of an array counts what, where nobody has said."""

from collections.abc import Collection

from faultlens.core.limits import MIN_WINDOW_SAMPLES
from faultlens.core.recording import CHANNELS, RECORDS, SAMPLES, Layout

_STACK_NAMES = ("record", "event", "burst", "segment", "window", "snapshot", "waveforms")
_MOST_USUAL_CHANNELS = 64
_LARGEST_USUAL_ARRAY = 256


def _axis_of(shape: tuple[int, ...], counts: Collection[int]) -> int | None:
    return next((axis for axis, length in enumerate(shape) if length in counts), None)


def _is_stack(name: str, shape: tuple[int, ...]) -> bool:
    short, long = sorted(shape)
    if short == 1 or shape[1] < MIN_WINDOW_SAMPLES:
        return False
    if any(word in name.replace("recording", "") for word in _STACK_NAMES):
        return True
    is_long_array = short <= _LARGEST_USUAL_ARRAY and long >= 1000 * short
    return short > _MOST_USUAL_CHANNELS and not is_long_array


def guess_layout(
    name: str,
    shape: tuple[int, ...],
    *,
    native: bool,
    label_counts: Collection[int],
    time_counts: Collection[int],
    channel_counts: Collection[int],
) -> Layout:
    """The lengths of the labels, times and channel names beside an array say most about it."""
    if len(shape) == 1:
        return (SAMPLES,)
    axes = range(len(shape))
    records = _axis_of(shape, label_counts)
    if records is not None and max(shape[a] for a in axes if a != records) < MIN_WINDOW_SAMPLES:
        records = None  # these are labels for each sample
    timed, named = _axis_of(shape, time_counts), _axis_of(shape, channel_counts)
    if records is None and (
        len(shape) == 3
        or (not native and timed is None and named is None and _is_stack(name, shape))
    ):
        records = 0
    rest = [axis for axis in axes if axis != records]
    if len(rest) > 1 and named in rest:
        rest.remove(named)
    if timed in rest and shape[timed] >= MIN_WINDOW_SAMPLES:
        samples = timed
    else:
        samples = max(reversed(rest), key=shape.__getitem__)
    return tuple(RECORDS if a == records else SAMPLES if a == samples else CHANNELS for a in axes)
