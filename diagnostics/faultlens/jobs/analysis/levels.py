"""Overall levels: of a selection as a whole, or step by step as a trend."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from faultlens.core.analysis import Selection
from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.findings import Levels, Trend
from faultlens.core.limits import MAX_JOINT_CHANNELS, MAX_TREND_STEPS
from faultlens.core.machinery import Zones
from faultlens.core.recording import Recording
from faultlens.core.text import tr, tr_count
from faultlens.core.threads import side_by_side
from faultlens.core.windows import Grid, read_grid
from faultlens.jobs.analysis.reading import MOST_SAMPLES, opened, read_blocks, subject_of
from faultlens.signal.levels import Moments, velocity_band_hz, velocity_mm_s, why_no_velocity
from faultlens.signal.spectra import SpectrumAverage

Result = TypeVar("Result")
_VELOCITY_FRAME_S = 4
_USUAL_STEP_S, _FEWEST_STEPS = 1.0, 10


@dataclass(frozen=True)
class LevelsSpec:
    selection: Selection
    zones: Zones | None = None
    step_s: float | None = None  # of a trend; by default a record, or a second


class _Velocity:
    """The overall velocity in frames of one length, on the channels that allow it."""

    def __init__(self, recording: Recording, size: int, selection: Selection) -> None:
        rate = recording.sample_rate_hz
        self.subject = subject_of(recording, recording.channels, selection)
        self.rpm = self.subject.rpm
        self.units = tuple(map(recording.info.unit_of, recording.channels))
        causes = [why_no_velocity(unit, rate, size / rate, self.rpm) for unit in self.units]
        (low, high), passed = velocity_band_hz(self.rpm), selection.passband_hz
        if passed and (passed[0] > low / 2 or passed[1] < min(2 * high, rate / 2)):
            cut = tr("the filter cuts into {low}–{high:,} Hz", low=low, high=high)
            causes = [cut] * len(causes)
        self.rows = [row for row, cause in enumerate(causes) if not cause]
        self.why_not = "" if self.rows else causes[0]
        if self.rows:
            self._average = SpectrumAverage(size, rate)
            all_hz = self._average.frequencies_hz
            self._hz = all_hz[all_hz <= high]
            self._to_density = self._average.psd(np.ones(len(all_hz)))[: len(self._hz)]

    def __call__(self, frames: Floats) -> Floats:
        """Frames x channels, with NaN where data is missing."""
        values = np.full(frames.shape[:2], np.nan)
        for row in self.rows:
            sound = np.isfinite(frames[:, row]).all(-1)
            power = self._average.power(frames[:, row] if sound.all() else frames[sound, row])
            density = power[:, : len(self._hz)] * self._to_density
            values[sound, row] = velocity_mm_s(density, self._hz, self.units[row], self.rpm)
        return values


def _measured(
    measure: Callable[[Floats], Result],
    recording: Recording,
    grid: Grid,
    size: int,
    context: Context,
) -> Iterator[Result]:
    """For each block of frames in turn, on every core."""
    blocks = read_grid(recording, recording.channels, grid, size, as_views=True)
    for share, found in side_by_side(lambda block: (block[0], measure(block[1].samples)), blocks):
        context.progress(share, tr("Measuring the levels"))
        yield found


def _levels(
    recording: Recording, values: dict[str, Floats], velocity: _Velocity, zones: Zones | None
) -> Levels:
    channels = recording.channels
    names = tuple(map(recording.info.channel_name, channels))
    subject, band = velocity.subject, velocity_band_hz(velocity.rpm)
    return Levels(subject, channels, names, velocity.units, values, velocity.why_not, band, zones)


def _check_channels(recording: Recording) -> None:
    if len(recording.channels) > MAX_JOINT_CHANNELS:
        with naming(recording.source.file):
            raise InputError(
                tr("has more than {limit} channels. Choose one.", limit=MAX_JOINT_CHANNELS)
            )


def levels(spec: LevelsSpec, context: Context) -> Levels:
    with opened(spec.selection, context) as (recording, span):
        _check_channels(recording)
        channels, moments = recording.channels, None
        for block in read_blocks(recording, span, context.part(0, 0.5), tr("Measuring the levels")):
            moments = moments.with_more(block) if moments else Moments.of(block)
        assert moments
        if missing := int(len(span) * len(channels) - moments.sums[0].sum()):
            context.notice(
                tr_count(
                    "{count} missing sample was left out.",
                    "{count} missing samples were left out.",
                    missing,
                )
            )
        longest = min(round(_VELOCITY_FRAME_S * recording.sample_rate_hz), MOST_SAMPLES)
        size = max(1, min(longest, len(span), recording.info.record_samples))
        velocity = _Velocity(recording, size, spec.selection)
        found = [np.full((1, len(channels)), np.nan)]
        if velocity.rows:
            # A quarter apart, Hann frames weigh every sample alike.
            grid = Grid.over(recording, span, size, max(1, size // 4))
            found += _measured(velocity, recording, grid, size, context.part(0.5, 1))
        squares = np.ma.masked_invalid(np.concatenate(found)) ** 2
        values = moments.levels() | {"velocity_mm_s": np.sqrt(squares.mean(0).filled(np.nan))}
        values["velocity_mm_s"][~(values["rms"] > 0)] = np.nan
        return _levels(recording, {k: v[None] for k, v in values.items()}, velocity, spec.zones)


def _step_samples(recording: Recording, span: range, step_s: float | None) -> int:
    info, rate = recording.info, recording.sample_rate_hz
    usual = (
        info.record_samples
        if info.is_stack
        else min(_USUAL_STEP_S * rate, len(span) / _FEWEST_STEPS)
    )
    size = min(max(usual, 2), MOST_SAMPLES) if step_s is None else step_s * rate
    shortest, longest = (
        max(2, len(span) / MAX_TREND_STEPS),
        min(MOST_SAMPLES, info.record_samples, len(span)),
    )
    if step_s is None:
        size = min(max(size, shortest), longest)
    if not shortest <= size <= longest:
        with naming(recording.source.file):
            raise InputError(
                tr(
                    "the step must be from {low:g} s to {high:g} s.",
                    low=shortest / rate,
                    high=longest / rate,
                )
            )
    return round(size)


def trend(spec: LevelsSpec, context: Context) -> Trend:
    with opened(spec.selection, context) as (recording, span):
        _check_channels(recording)
        info, rate = recording.info, recording.sample_rate_hz
        size = _step_samples(recording, span, spec.step_s)
        grid, velocity = (
            Grid.over(recording, span, size),
            _Velocity(recording, size, spec.selection),
        )
        if not grid:
            raise InputError(
                tr("{file}: the span holds no whole step.", file=recording.source.file)
            )

        def measure(steps: Floats) -> dict[str, Floats]:
            own = Moments.of(steps).levels() | {"velocity_mm_s": velocity(steps)}
            # A dead sensor must not pass for a quiet machine.
            return {name: np.where(own["rms"] > 0, each, np.nan) for name, each in own.items()}

        parts = list(_measured(measure, recording, grid, size, context))
        values = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        starts = grid.starts(np.arange(len(grid)))
        records, within = np.divmod(starts, info.record_samples)
        began = recording.record_starts_s() if info.is_stack else None
        return Trend(
            _levels(recording, values, velocity, spec.zones),
            starts / rate,
            size / rate,
            starts / info.record_samples if info.is_stack else None,
            None if began is None else began[records] + within / rate,
            tuple(snapshot.file for snapshot in info.snapshots),
        )
