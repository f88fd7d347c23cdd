"""Reading the windows that a set of labels stands for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Floats, Integers, blocks_of
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.examples import Examples
from faultlens.core.labels import Labelled
from faultlens.core.manifest import Expectation
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.core.text import tr, tr_count
from faultlens.core.verdicts import ALL_CHANNELS, Defect
from faultlens.core.windows import read_windows, windows_per_block
from faultlens.io.archives import describe, open_recording
from faultlens.io.labels import TABLE_IN_A_FOLDER, read_labels
from faultlens.jobs.example_plan import Plan, plan_examples
from faultlens.jobs.expectations import expectation_from, factor_to_suit
from faultlens.signal.quality import find_defects

# A labels table, a folder of classes or a labelled stack; or the labels themselves.
Labels = Source | tuple[Labelled, ...]

_MOST_WINDOWS_PER_CLASS = 3000
_MOST_SAMPLES_IN_MEMORY = 2**27


def entries_of(labels: Labels) -> Sequence[Labelled]:
    entries = read_labels(labels) if isinstance(labels, Source) else labels
    if not entries:
        raise InputError(tr("Nothing is labelled yet."))
    return entries


def file_of(labels: Labels) -> Path:
    """The file to name when the labels as a whole are at fault."""
    return labels.file if isinstance(labels, Source) else labels[0].source.file


def files_of(labels: Labels) -> Iterator[Path]:
    """The labels and their recordings, which no output may replace. Read only if asked for."""
    if isinstance(labels, Source):
        yield labels.file / TABLE_IN_A_FOLDER if labels.file.is_dir() else labels.file
    yield from dict.fromkeys(entry.source.file for entry in entries_of(labels))


def _runs(rows: Integers, key: Integers) -> list[Integers]:
    return np.split(rows, np.flatnonzero(np.diff(key[rows])) + 1) if len(rows) else []


def read_planned(
    plan: Plan, expects: Expectation, context: Context
) -> Iterator[tuple[Integers, Floats]]:
    """Blocks of sound windows in the model's unit, each with its rows of the plan."""
    origins, size = plan.origins, expects.window_samples
    block = windows_per_block(expects.channels, size)
    left_out: Counter[tuple[Defect, str]] = Counter()
    for of_source in _runs(np.arange(len(origins)), origins.sources):
        source = plan.sources[origins.sources[of_source[0]]]
        with open_recording(source) as recording:
            factor = factor_to_suit(expects, recording)
            for of_channel in _runs(of_source, origins.channels):
                channel = int(origins.channels[of_channel[0]])
                together = channel == ALL_CHANNELS
                channels = recording.channels if together else range(channel, channel + 1)
                for rows in blocks_of(of_channel, block):
                    activity = tr("Reading {file}", file=source.file.name)
                    context.progress(float(rows[0]) / len(origins), activity)
                    windows = read_windows(recording, channels, origins.starts[rows], size)
                    samples = windows.scaled(factor).samples
                    defects = find_defects(samples)
                    for window in samples[defects != Defect.NONE]:
                        by_channel = find_defects(window[:, None])
                        bad = int(np.flatnonzero(by_channel)[0])
                        left_out[
                            Defect(by_channel[bad]), recording.info.channel_name(channels[bad])
                        ] += 1
                    if (sound := defects == Defect.NONE).any():
                        yield rows[sound], samples[sound]
    reasons = [
        tr_count(
            "{count} window was left out because {reason} ({channel}).",
            "{count} windows were left out because {reason} ({channel}).",
            count,
            reason=defect.describe(),
            channel=name,
        )
        for (defect, name), count in left_out.items()
    ]
    if left_out.total() == len(origins):
        nothing = tr("{file}: has no usable window.", file=plan.sources[0].file)
        raise InputError(" ".join([nothing, *reasons]))
    for reason in reasons:
        context.notice(reason)


def read_examples(entries: Sequence[Labelled], expects: Expectation, context: Context) -> Examples:
    plan = plan_examples(
        entries,
        expects,
        context.part(0, 0.3),
        most_per_class=_MOST_WINDOWS_PER_CLASS,
        most_in_all=_MOST_SAMPLES_IN_MEMORY // (expects.channels * expects.window_samples),
    )
    rows, windows = zip(*read_planned(plan, expects, context.part(0.3, 1)), strict=True)
    origins = plan.origins[np.concatenate(rows)]
    about = plan.class_names, plan.condition_names, plan.simulated, plan.sources, plan.source_rpm
    return Examples(np.concatenate(windows), origins, *about)


def gather_examples(
    entries: Sequence[Labelled], recipe: Recipe, context: Context
) -> tuple[Examples, Expectation]:
    """The first signal sets the rate and channels, and the first stated unit sets the unit."""
    with open_recording(entries[0].source) as first:
        expects = expectation_from(first, recipe)
    units = (describe(source).unit for source in dict.fromkeys(e.source for e in entries))
    expects = expects.model_copy(update={"unit": next(filter(None, units), None)})
    return read_examples(entries, expects, context), expects
