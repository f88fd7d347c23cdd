"""Stored events as windows that a model can learn from, or judge."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.events import Capture, Event
from faultlens.core.examples import Examples, Origins
from faultlens.core.labels import class_key
from faultlens.core.limits import MAX_JOINT_CHANNELS
from faultlens.core.manifest import Expectation
from faultlens.core.recording import Source
from faultlens.core.stream import Stream
from faultlens.core.text import listed, tr, tr_count
from faultlens.core.verdicts import ALL_CHANNELS, Defect
from faultlens.jobs.expectations import factor_for
from faultlens.monitoring.burst_events import LEAD_SHARE
from faultlens.signal.quality import find_defects
from faultlens.store.workspace import events, labels
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.labels import Decision

_SENSORS_OF_A_BURST = 4  # each heard it in its own way, which makes few events go further
_OTHER_GAINS, _MOST_SHIFT = (1.5, 0.9, 0.7), 0.06  # of copies, and as a share of the window
_MOST_WINDOWS, _MOST_VALUES = 1500, 2**23  # of one class


@dataclass(frozen=True)
class EventWindows:
    windows: Floats  # the most telling first
    starts: list[int]
    channels: list[int]


def expectation_of(event: Event, capture: Capture) -> Expectation:
    """For an asset that has no model yet."""
    _, channels, samples = capture.samples.shape
    is_apart = channels > 3 and (event.kind == "burst" or channels > MAX_JOINT_CHANNELS)
    about = {
        "sample_rate_hz": capture.sample_rate_hz,
        "unit": event.unit,
        "window_samples": samples,
    }
    return Expectation.model_validate(
        about | {"channels": 1 if is_apart else channels, "per_channel": is_apart}
    )


def _as_if_from_elsewhere(burst: Floats, backgrounds: Floats) -> Floats:
    """Louder and fainter, sooner and later. Sensors that heard nothing make up the background."""
    random, reach = np.random.default_rng(0), max(1, round(_MOST_SHIFT * len(burst)))
    backgrounds, bias = backgrounds - backgrounds.mean(1, keepdims=True), burst.mean()
    copies = (
        gain * (burst - bias) + max(0, 1 - gain**2) ** 0.5 * random.choice(backgrounds) + bias
        for gain in _OTHER_GAINS
    )
    return np.array([np.roll(own, random.integers(-reach, reach)) for own in copies], np.float32)


def windows_of(
    event: Event, capture: Capture, expects: Expectation, with_copies: bool = False
) -> EventWindows:
    size, (records, count, length) = expects.window_samples, capture.samples.shape
    units, channels = (
        (event.unit,) * count,
        range(capture.first_channel, capture.first_channel + count),
    )
    factor = factor_for(
        expects, Stream(capture.sample_rate_hz, event.unit, channels, capture.names, units)
    )
    if length < size:
        raise InputError(tr("its waveform is shorter than the model's window."))
    first = min(max(0, capture.lead - round(LEAD_SHARE * size)), length - size)
    samples = capture.samples[..., first : first + size] * np.float32(factor)
    starts, rows = list(capture.offsets or [0] * records), [ALL_CHANNELS] * records
    if expects.per_channel:
        heard = [channel for channel, _ in event.arrivals if channel != event.channel]
        heard.sort(key=lambda channel: -samples[0, channels.index(channel)].std())
        chosen = [event.channel, *heard][:_SENSORS_OF_A_BURST]
        quiet = samples[
            0, [row for row, own in enumerate(channels) if own not in (event.channel, *heard)]
        ]
        quiet = quiet[find_defects(quiet[:, None]) == Defect.NONE] if len(quiet) else quiet
        samples = samples[:, list(map(channels.index, chosen))].reshape(-1, 1, size)
        starts, rows = np.repeat(starts, len(chosen)).tolist(), chosen * records
        if (
            with_copies
            and event.kind == "burst"
            and len(quiet)
            and not find_defects(samples[:1])[0]
        ):
            samples = np.concatenate(
                [samples, _as_if_from_elsewhere(samples[0, 0], quiet)[:, None]]
            )
            starts, rows = (
                starts + [0] * len(_OTHER_GAINS),
                rows + [event.channel] * len(_OTHER_GAINS),
            )
    if not len(sound := np.flatnonzero(find_defects(samples) == Defect.NONE)):
        raise InputError(tr("its waveform is clipped, flat or missing."))
    return EventWindows(samples[sound], [starts[n] for n in sound], [rows[n] for n in sound])


def judged_windows(event: Event, capture: Capture, expects: Expectation) -> EventWindows:
    """Those that its verdict rests on: a burst's strongest, or all of a lasting change's."""
    own, most = windows_of(event, capture, expects), 1 if event.kind == "burst" else None
    return EventWindows(own.windows[:most], own.starts[:most], own.channels[:most])


def condition_of(decision: Decision) -> str:
    return tr("new condition {number}", number=decision.id) if decision.kind == "condition" else ""


def learnable(workspace: Workspace, asset_id: int, context: Context) -> list[tuple[int, Decision]]:
    """The labelled events that have their waveforms. It tells of those that have not."""
    found, bare = labels.labelled(workspace, asset_id)
    words = tr_count(
        "{count} event of {names} is left out: its waveform was gone when it was labelled.",
        "{count} events of {names} are left out: their waveforms were gone when they were "
        "labelled.",
        bare.total(),
        names=listed(bare),
    )
    if not found:
        lack = tr("has no labelled event with a waveform. Review some first.")
        raise InputError(f"{lack} {words}" if bare else lack)
    if bare:
        context.notice(words)
    return found


def _in_turns(labelled: Iterable[tuple[int, Decision]]) -> Iterator[tuple[int, Decision]]:
    """Decisions take turns, each with its events shuffled, so that a large one crowds none out."""
    by_decision = defaultdict(list)
    for event_id, decision in labelled:
        by_decision[decision].append(event_id)
    random = np.random.default_rng(0)
    ranked = [
        (rank, decision.id, event_id, decision)
        for decision, ids in by_decision.items()
        for rank, event_id in enumerate(random.permutation(ids).tolist())
    ]
    return ((event_id, decision) for _, _, event_id, decision in sorted(ranked))


def examples_from(
    workspace: Workspace,
    labelled: list[tuple[int, Decision]],
    expects: Expectation,
    context: Context,
) -> Examples:
    most = max(30, min(_MOST_WINDOWS, _MOST_VALUES // (expects.channels * expects.window_samples)))
    taken: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    found = []
    for event_id, decision in _in_turns(labelled):
        context.check()
        if taken[class_key(decision.text)] < most:
            event, capture = events.whole_event(workspace, event_id)
            try:
                own = windows_of(event, capture, expects, with_copies=True)
                found.append((event_id, decision, event, own))
                taken[class_key(decision.text)] += len(own.windows)
            except InputError as error:
                left_out[str(error)] += 1
    reasons = [
        tr_count(
            "{count} event is left out: {cause}",
            "{count} events are left out: {cause}",
            count,
            cause=cause,
        )
        for cause, count in left_out.items()
    ]
    if not found:
        raise InputError(" ".join([tr("No labelled event can be learnt from."), *reasons]))
    for reason in reasons:
        context.notice(reason)
    return _as_examples(sorted(found, key=lambda each: each[0]))


def _as_examples(found: list[tuple[int, Decision, Event, EventWindows]]) -> Examples:
    """A lasting change counts as a file of its own, and a class's bursts as records of one."""
    names: dict[str, str] = {}
    conditions, columns = [""], []
    for source, (_, decision, event, own) in enumerate(found):
        names.setdefault(class_key(decision.text), decision.text)
        label = list(names).index(class_key(decision.text))
        condition = condition_of(decision)
        conditions += [condition] * (condition not in conditions)
        file, record = (len(found) + label, source) if event.kind == "burst" else (source, -1)
        row = source, file, own.channels, own.starts, record, label, conditions.index(condition)
        columns.append(np.stack(np.broadcast_arrays(*row)))
    files = tuple(tr("event {number}", number=each[0]) for each in found)
    return Examples(
        np.concatenate([each[3].windows for each in found]),
        Origins(*np.concatenate(columns, 1)),
        tuple(names.values()),
        tuple(conditions),
        any(each[2].simulated for each in found),
        tuple(Source(Path(name)) for name in files),
        np.array([each[2].rpm or np.nan for each in found]),
        files,
    )
