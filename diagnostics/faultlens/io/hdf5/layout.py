"""Which axis of an array counts what, where nobody has said."""

from collections.abc import Collection

from faultlens.core.limits import MIN_WINDOW_SAMPLES
from faultlens.core.recording import CHANNELS, RECORDS, SAMPLES, Layout

_STACK_NAMES = ("records", "events", "bursts", "segments", "windows", "snapshots")
_MOST_USUAL_CHANNELS = 64
_LARGEST_USUAL_ARRAY = 256
_LONGEST_USUAL_RECORD = 2**16


def _axis_of(shape: tuple[int, ...], counts: Collection[int]) -> int | None:
    return next((axis for axis, length in enumerate(shape) if length in counts), None)


def _records_axis(shape: tuple[int, ...], counts: Collection[int]) -> int | None:
    """The axis that has a label or a time for each entry, unless its entries are single samples."""
    axis = _axis_of(shape, counts)
    others = (length for other, length in enumerate(shape) if other != axis)
    return axis if max(others) >= MIN_WINDOW_SAMPLES else None


def _is_shaped_like_a_stack(shape: tuple[int, ...]) -> bool:
    short, long = sorted(shape)
    is_long_array = short <= _LARGEST_USUAL_ARRAY and long >= 1000 * short
    return short > _MOST_USUAL_CHANNELS and not is_long_array


def guess_layout(
    name: str,
    shape: tuple[int, ...],
    *,
    native: bool,
    record_counts: Collection[int],
    time_counts: Collection[int],
    channel_counts: Collection[int],
) -> Layout:
    """The lengths of the labels, times and channel names beside an array say most about it."""
    if len(shape) == 1:
        return (SAMPLES,)
    if (
        native
        and len(shape) == 2
        and shape[0] <= _MOST_USUAL_CHANNELS
        and shape[1] > _LONGEST_USUAL_RECORD
    ):
        return CHANNELS, SAMPLES
    axes = range(len(shape))
    records = _records_axis(shape, record_counts)
    timed, named = _axis_of(shape, time_counts), _axis_of(shape, channel_counts)
    if records is None and len(shape) == 3:
        records = 0
    elif records is None and name.endswith(_STACK_NAMES):
        records = _records_axis(shape, shape[:1])
    elif records is None and not native and timed is None and named is None:
        records = 0 if _is_shaped_like_a_stack(shape) else None
    rest = [axis for axis in axes if axis != records]
    if len(rest) > 1 and named in rest:
        rest.remove(named)
    if timed in rest and shape[timed] >= MIN_WINDOW_SAMPLES:
        samples = timed
    else:
        samples = max(reversed(rest), key=shape.__getitem__)
    return tuple(RECORDS if a == records else SAMPLES if a == samples else CHANNELS for a in axes)
