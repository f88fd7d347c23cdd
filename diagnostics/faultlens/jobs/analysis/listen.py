"""Play a selection, or an alarm, through the computer's sound device."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from faultlens.core.analysis import Selection
from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.text import tr
from faultlens.jobs.analysis.reading import no_signal, opened

_LONGEST_S, _MOST_SAMPLES = 60, 2**24
_LOUDNESS = 0.7  # of full scale
_BLOCKS_PER_S = 10
_ALARM_HZ = 880, 660, 880, 660


def audible(selection: Selection, device_hz: int, context: Context) -> Floats:
    """The first chosen channel at its true pitch, without its bias, and at a set loudness."""
    with opened(selection, context) as (recording, span):
        rate = recording.sample_rate_hz
        played = span[: min(_MOST_SAMPLES, max(1, round(_LONGEST_S * rate)))]
        samples = recording.read(recording.channels[:1], played.start, played.stop)[0]
    if len(played) < len(span):
        context.notice(tr("The first {seconds:.3g} s are played.", seconds=len(played) / rate))
    there = np.isfinite(samples)
    if not there.any() or not np.ptp(samples[there]):
        raise no_signal(selection.source.file)
    if not there.all():
        context.notice(tr("Some of the data is missing, and is played as silence."))
    centred = np.where(there, samples - samples[there].mean(dtype=np.float64), 0)
    return at_device_rate(centred, rate, device_hz)


def at_device_rate(centred: Floats, rate_hz: float, device_hz: int) -> Floats:
    from scipy.signal import resample_poly  # slow to import

    ratio = Fraction(device_hz / rate_hz).limit_denominator(max(1000, round(rate_hz / device_hz)))
    sound = resample_poly(centred, ratio.numerator, ratio.denominator)
    return np.asarray(sound * _LOUDNESS / (np.abs(sound).max() or 1), np.float32)


def listen(selection: Selection, context: Context) -> None:
    play(lambda device_hz: audible(selection, device_hz, context), context)


def sound_the_alarm(_: None, context: Context) -> None:
    def chime(device_hz: int) -> Floats:
        since_s = np.arange(device_hz // 4) / device_hz
        swell = _LOUDNESS * np.sin(4 * np.pi * since_s) ** 2
        return np.concatenate(
            [swell * np.sin(2 * np.pi * hz * since_s) for hz in _ALARM_HZ], dtype=np.float32
        )

    play(chime, context)


def play(sound_at: Callable[[int], Floats], context: Context) -> None:
    """The sound is made for the device's own rate."""
    no_device = tr("This computer has no sound device that FaultLens can use. Export a WAV file.")
    try:
        import sounddevice
    except OSError as error:
        mend = tr("On Linux, sound needs the package libportaudio2.")
        raise InputError(f"{no_device} {mend}") from error
    try:
        device_hz = round(sounddevice.query_devices(kind="output")["default_samplerate"])
        sound, step = sound_at(device_hz), device_hz // _BLOCKS_PER_S
        with sounddevice.OutputStream(device_hz, channels=1, dtype="float32") as stream:
            for start in range(0, len(sound), step):
                context.progress(start / len(sound), tr("Playing"))
                stream.write(sound[start : start + step])
    except sounddevice.PortAudioError as error:
        raise InputError(no_device) from error
