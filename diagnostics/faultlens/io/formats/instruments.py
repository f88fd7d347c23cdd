"""The formats that recorders write: WAV, TDMS and UFF58."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.pauses import Pauses
from faultlens.core.recording import StatedRate
from faultlens.io.formats.mirror import Mirror
from faultlens.io.hdf5.attributes import CUT_SHORT
from faultlens.io.pauses import ReadTimes, Times, timing_of
from faultlens.io.times import Ticks, is_a_time_column, is_rate, tidy_rate, unit_in

_STREAMED_SIZES = 2**31 - 1, 2**32 - 1
_UFF_TIME_RESPONSE, _UFF_TIME_AXIS = 1, 17
_UFF_DOUBT = 5e-6  # its steps have six digits


def _lacks_bytes(log: str) -> bool:
    """libsndfile reads what there is, and logs what the header promised."""
    found = re.search(r"(?i)(?:riff(?: size)?|rifx) : (\d+) \(should be (\d+)\)", log)
    promised, there = map(int, found.groups()) if found else (0, 0)
    # Some writers count the first 8 bytes too, and one that streams cannot know the length.
    return promised > there + 8 and promised not in _STREAMED_SIZES


def copy_sound(path: Path, mirror: Mirror) -> None:
    """As shares of full scale."""
    import soundfile

    def read(first: int, last: int) -> np.ndarray:
        if len(block := sound.read(last - first, "float32", True)) < last - first:
            raise EOFError("it is cut short")
        return np.asarray(block.T)

    with path.open("rb") as file, soundfile.SoundFile(file) as sound:
        mirror.signal(
            "sound",
            (sound.channels, sound.frames),
            read,
            [StatedRate(sound.samplerate, sound.format)],
            {CUT_SHORT: float(_lacks_bytes(sound.extra_info))},
        )


def _tdms_times(channel: Any) -> ReadTimes:
    def read(first: int, last: int) -> Floats:
        times = channel[first:last]
        if times.dtype.kind == "M":
            times = (times - channel[0]) / np.timedelta64(1, "s")
        return np.asarray(times, np.float64)

    return read


def _tdms_timing(step: object, times: list[Any], length: int) -> tuple[list[StatedRate], Pauses]:
    # LabVIEW writes a step of 1 for a waveform that has no timing.
    stated = []
    if isinstance(step, float) and step not in (0, 1) and is_rate(1 / step):
        stated = [StatedRate(tidy_rate(1 / step, 1e-9), "wf_increment")]
    for channel in (channel for channel in times if len(channel) == length):
        unit = unit_in(f"{channel.name} {channel.properties.get('unit_string', '')}")
        if ticks := (timing := timing_of(_tdms_times(channel), length)).ticks:
            rates = ticks.rates(channel.name, 1.0 if channel.dtype.kind == "M" else unit, True)
            has_pauses = Times(rates).keep_to(stated)
            return stated or rates, timing.pauses if has_pauses else Pauses()
    return stated, Pauses()


def copy_tdms(path: Path, mirror: Mirror) -> None:
    """The channels of a group that share a length and a rate are one signal."""
    from nptdms import TdmsFile

    with path.open("rb") as opened, TdmsFile.open(opened) as file:
        for group in file.groups():
            stated = {name: str(v) for name, v in (file.properties | group.properties).items()}
            times, alike = [], defaultdict(list)
            for channel in group.channels():
                if channel.dtype.kind == "M" or (
                    channel.dtype.kind in "iuf" and is_a_time_column(channel.name, channel[:10_000])
                ):
                    times.append(channel)
                elif channel.dtype.kind in "iuf":
                    alike[len(channel), channel.properties.get("wf_increment")].append(channel)
            for (length, step), channels in alike.items():
                start = channels[0].properties.get("wf_start_time")
                rates, pauses = _tdms_timing(step, times, length)
                mirror.signal(
                    group.name,
                    (len(channels), length),
                    lambda a, b, own=channels: np.array([c[a:b] for c in own]),  # type: ignore[misc]
                    rates,
                    {
                        **stated,
                        "channel_names": [channel.name for channel in channels],
                        "unit": [str(c.properties.get("unit_string", "")) for c in channels],
                        "start_time": None if start is None else str(start),
                        CUT_SHORT: float(file.file_status.incomplete_final_segment),
                    },
                    pauses,
                )


def _uff_text(value: object) -> str:
    return "" if str(value).strip() == "NONE" else str(value).strip()


def copy_uff(path: Path, mirror: Mirror) -> None:
    """Time records that share a length and a rate are one signal. Spectra are left out."""
    import pyuff

    file, alike = pyuff.UFF(str(path)), defaultdict(list)
    for index in np.flatnonzero(file.get_set_types() == 58):
        record = file.read_sets(int(index))
        mirror.progress(index / file.get_n_sets())
        kind, axis = record["func_type"], record["abscissa_spec_data_type"]
        is_time = kind == _UFF_TIME_RESPONSE or (not kind and axis == _UFF_TIME_AXIS)
        if is_time and not np.iscomplexobj(record["data"]):
            ticks = Ticks.of(np.asarray(record["x"], np.float64))
            unit = unit_in(str(record["abscissa_axis_units_lab"])) or 1
            hz = tidy_rate(1 / (ticks.step * unit), max(ticks.doubt, _UFF_DOUBT)) if ticks else None
            alike[record["num_pts"], hz].append(record)
    for (length, hz), records in alike.items():
        if any(len(record["data"]) < length for record in records):
            raise EOFError("a record is cut short")
        mirror.signal(
            "time response",
            (len(records), length),
            lambda a, b, own=records: np.array([r["data"][a:b] for r in own]),  # type: ignore[misc]
            [StatedRate(hz, "UFF58")] if hz and is_rate(hz) else [],
            {
                "channel_names": [_uff_text(record["id1"]) for record in records],
                "unit": [_uff_text(record["ordinate_axis_units_lab"]) for record in records],
            },
        )
