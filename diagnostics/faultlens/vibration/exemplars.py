"""The band spectrum of each example, which a model keeps so that it can give reasons."""

import json
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats, Integers, blocks_of
from faultlens.core.context import Context
from faultlens.core.examples import Examples
from faultlens.core.manifest import Expectation, Model
from faultlens.core.reasons import Difference, Likeness, SimilarExample
from faultlens.core.verdicts import ALL_CHANNELS
from faultlens.core.windows import windows_per_block
from faultlens.signal.bands import band_edges, band_levels

_BANDS = 64
_RANGE_QUANTILES = 0.01, 0.99
_NOTICEABLE_DB = 1.0
_MOST_DIFFERENCES = 3


def _edges(expects: Expectation) -> Integers:
    lines = expects.window_samples // 2
    return band_edges(lines, min(_BANDS, lines // 2))


def band_edges_hz(expects: Expectation) -> Floats:
    return np.minimum((_edges(expects) + 0.5) / expects.window_s, expects.sample_rate_hz / 2)


def band_levels_db(windows: Floats, expects: Expectation) -> Floats:
    """Windows x channels x bands of mean power density, in dB above 1 unit squared per hertz."""
    per_hertz_db = 10 * np.log10(2 / expects.sample_rate_hz)
    return np.asarray(band_levels(windows, _edges(expects)) + per_hertz_db)


def exemplar_arrays(
    examples: Examples, expects: Expectation, context: Context
) -> dict[str, np.ndarray]:
    step, levels = windows_per_block(expects.channels, expects.window_samples), []
    for block in blocks_of(examples.windows, step):
        context.check()
        levels.append(band_levels_db(block, expects))
    origins = examples.origins
    used, sources = np.unique(origins.sources, return_inverse=True)
    names = examples.file_names()
    files = json.dumps([names[number] for number in used])
    places = origins.labels, sources, origins.channels, origins.starts, origins.records
    return {
        "examples.levels_db": np.concatenate(levels).astype(np.float16),
        "examples.places": np.stack(places, 1).astype(np.int64),
        "examples.files": np.frombuffer(files.encode(), np.uint8),
    }


def _differences(outside_db: Floats, edges_hz: Floats) -> tuple[Difference, ...]:
    """Neighbouring bands that leave the range on the same side count as one."""
    found = []
    for channel, own in enumerate(outside_db):
        sides = np.sign(own) * (np.abs(own) >= _NOTICEABLE_DB)
        for run in np.split(np.arange(len(own)), np.flatnonzero(np.diff(sides)) + 1):
            if sides[run[0]]:
                furthest = float(own[run][np.abs(own[run]).argmax()])
                span = float(edges_hz[run[0]]), float(edges_hz[run[-1] + 1])
                found.append(Difference(channel, *span, furthest))
    return tuple(sorted(found, key=lambda each: -abs(each.outside_db))[:_MOST_DIFFERENCES])


@dataclass(frozen=True)
class Exemplars:
    expects: Expectation
    levels_db: Floats
    places: Integers  # a row of class, file, channel, start and record for each
    files: list[str]

    @classmethod
    def load(cls, model: Model) -> "Exemplars | None":
        """The first format of model kept none."""
        if model.manifest.format_version == 1:
            return None
        levels_db, places, files = (
            model.arrays[f"examples.{name}"] for name in ("levels_db", "places", "files")
        )
        return cls(model.manifest.expects, levels_db, places, json.loads(files.tobytes()))

    def quietest_rms(self) -> Floats:
        """For each channel of a window: the level that nearly every example passes."""
        widths_hz = np.diff(band_edges_hz(self.expects))
        powers = 10 ** (self.levels_db.astype(np.float64) / 10) @ widths_hz
        return np.asarray(np.sqrt(np.quantile(powers, _RANGE_QUANTILES[0], axis=0)))

    def likeness(self, levels_db: Floats, label: int) -> Likeness:
        """Of one window's channels x bands to the examples of a class."""
        members = np.flatnonzero(self.places[:, 0] == label)
        own = self.levels_db[members].astype(np.float32)
        low, high = np.quantile(own, _RANGE_QUANTILES, axis=0)
        nearest = int(np.square(own - levels_db).sum((1, 2)).argmin())
        _, file, channel, start, record = self.places[members[nearest]].tolist()
        similar = SimilarExample(
            self.files[file],
            None if channel == ALL_CHANNELS else channel,
            start / self.expects.sample_rate_hz,
            None if record < 0 else record,
            own[nearest],
        )
        outside_db = levels_db - levels_db.clip(low, high)
        return Likeness(low, high, _differences(outside_db, band_edges_hz(self.expects)), similar)
