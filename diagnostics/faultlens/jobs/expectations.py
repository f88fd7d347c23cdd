"""Whether a recording is what a model expects."""

from faultlens.core.errors import InputError, naming
from faultlens.core.limits import MAX_JOINT_CHANNELS, MAX_WINDOW_SAMPLES, MIN_WINDOW_SAMPLES
from faultlens.core.manifest import Expectation
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Recording, rates_agree
from faultlens.core.stream import Stream
from faultlens.core.text import listed, tr
from faultlens.core.units import conversion_factor
from faultlens.core.windows import USUAL_WINDOW_SAMPLES, usual_window_samples


def expectation_from(recording: Recording, recipe: Recipe) -> Expectation:
    rate, info = recording.sample_rate_hz, recording.info
    if recipe.window_s is not None:
        size = round(recipe.window_s * rate)
    elif info.is_stack and info.record_samples <= USUAL_WINDOW_SAMPLES[1]:
        size = info.record_samples
    else:
        size = usual_window_samples(rate)
    channels = 1 if recipe.per_channel else len(recording.channels)
    with naming(recording.source.file):
        if not MIN_WINDOW_SAMPLES <= size <= MAX_WINDOW_SAMPLES:
            raise InputError(
                tr(
                    "at {rate:g} Hz a window would hold {size:,} samples. "
                    "Choose a window from {shortest:g} s to {longest:g} s.",
                    rate=rate,
                    size=size,
                    shortest=MIN_WINDOW_SAMPLES / rate,
                    longest=MAX_WINDOW_SAMPLES / rate,
                )
            )
        if channels > MAX_JOINT_CHANNELS:
            raise InputError(
                tr(
                    "has {count} channels, and at most {limit} can be judged together. "
                    "Judge each channel apart (--per-channel), or choose one.",
                    count=channels,
                    limit=MAX_JOINT_CHANNELS,
                )
            )
    return Expectation(
        sample_rate_hz=rate,
        unit=info.unit,
        channels=channels,
        channel_names=info.channel_names if channels > 1 else (),
        per_channel=recipe.per_channel,
        window_samples=size,
    )


def factor_to_suit(expects: Expectation, recording: Recording) -> float:
    with naming(recording.source.file):
        return factor_for(expects, Stream.of(recording))


def factor_for(expects: Expectation, stream: Stream) -> float:
    """What turns the stream's values into the model's unit. Refuses any other mismatch."""
    if not rates_agree(stream.sample_rate_hz, expects.sample_rate_hz):
        raise InputError(
            tr(
                "its sample rate is {have:g} Hz, but the model is for {want:g} Hz. "
                "A model serves one rate.",
                have=stream.sample_rate_hz,
                want=expects.sample_rate_hz,
            )
        )
    if not expects.per_channel and len(stream.channels) != expects.channels:
        mend = tr("Choose one channel.") if expects.channels == 1 else ""
        mismatch = tr(
            "its channel count is {have}, but the model is for {want}.",
            have=len(stream.channels),
            want=expects.channels,
        )
        raise InputError(f"{mismatch} {mend}".strip())
    names = stream.names
    if names != expects.channel_names and sorted(names) == sorted(expects.channel_names):
        raise InputError(
            tr(
                "its channels are in the order {have}, but the model is for {want}.",
                have=listed(names),
                want=listed(expects.channel_names),
            )
        )
    factor = conversion_factor(stream.unit, expects.unit)
    if factor is None:
        raise InputError(
            tr(
                "its unit is {have}, but the model is for {want}, and the one cannot be "
                "converted to the other.",
                have=stream.unit,
                want=expects.unit,
            )
        )
    return factor
