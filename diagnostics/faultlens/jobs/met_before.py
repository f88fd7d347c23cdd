"""Which windows of some test data a model met in training."""

from contextlib import suppress

import numpy as np

from faultlens.core.arrays import Flags, Integers
from faultlens.core.errors import InputError
from faultlens.core.examples import Examples, fingerprints
from faultlens.core.manifest import Model
from faultlens.core.recording import Source
from faultlens.core.verdicts import ALL_CHANNELS
from faultlens.core.windows import read_windows
from faultlens.io.archives import open_recording
from faultlens.jobs.expectations import factor_to_suit
from faultlens.vibration.split import groups_of


def _holds_a_learnt_window(source: Source, model: Model, channel: int, start: int) -> bool:
    expects = model.manifest.expects
    with suppress(InputError), open_recording(source) as recording:
        channels = recording.channels if channel == ALL_CHANNELS else range(channel, channel + 1)
        fits = start + expects.window_samples <= recording.info.total_samples
        if fits and channels.stop <= recording.info.channels:
            window = read_windows(recording, channels, np.array([start]), expects.window_samples)
            samples = window.scaled(factor_to_suit(expects, recording)).samples
            return bool(np.isin(fingerprints(samples), model.fingerprints)[0])
    return False


def met_before(examples: Examples, model: Model, files: list[str], places: Integers) -> Flags:
    """The very same windows, and those cut elsewhere from the same stretch of the same file.

    `files` and `places` are those of the model's examples.
    """
    met = np.isin(fingerprints(examples.windows), model.fingerprints)
    origins, size = examples.origins, model.manifest.expects.window_samples
    by_name: dict[str, list[Integers]] = {}
    for rows in groups_of(places[:, 1], places[:, 2]) if len(places) else ():
        by_name.setdefault(files[places[rows[0], 1]].rpartition("/")[2], []).append(places[rows])
    for rows in groups_of(origins.sources, origins.channels):
        source, channel = examples.sources[origins.sources[rows[0]]], origins.channels[rows[0]]
        for learnt in () if met[rows].all() else by_name.get(source.file.name, ()):
            starts = np.sort(learnt[:, 3])
            if learnt[0, 2] == channel and _holds_a_learnt_window(
                source, model, channel, starts[0]
            ):
                own = origins.starts[rows]
                met[rows] |= np.searchsorted(starts, own + size) > np.searchsorted(
                    starts, own - size, "right"
                )
    return met
