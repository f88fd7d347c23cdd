"""Write a selection as a native archive, a sound, a table or a picture."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultlens.core.analysis import Selection
from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.output import check_output, replacing
from faultlens.core.recording import Recording
from faultlens.core.text import tr
from faultlens.io.archives import HDF5_SUFFIXES
from faultlens.jobs.analysis.reading import opened, read_blocks, subject_of
from faultlens.jobs.waveform import shrunk
from faultlens.reports.analysis.traces import waveform_analysis
from faultlens.reports.drawing import PICTURE_SUFFIXES, write_picture
from faultlens.reports.figures import Analysis
from faultlens.reports.table_file import table_file

_PICTURE_COLUMNS, _MOST_PICTURED = 1500, 16
_WAV_BYTES = 2**32 - 2**16
_VALUES_AT_ONCE = 20_000


@dataclass(frozen=True)
class ConvertSpec:
    selection: Selection
    out: Path


def trace(selection: Selection, context: Context) -> Analysis:
    with opened(selection, context) as (recording, span):
        channels = recording.channels[:_MOST_PICTURED]
        found = shrunk(recording, channels, span, _PICTURE_COLUMNS, context.as_one(""))
        names = [recording.info.channel_name(channel) for channel in channels]
        return waveform_analysis(found, subject_of(recording, channels, selection), names)


def _write_archive(recording: Recording, span: range, out: Path, context: Context) -> None:
    from faultlens.io.hdf5.native import write_continuous, write_stack

    info, channels, size = recording.info, recording.channels, recording.info.record_samples
    units = [info.unit_of(channel) or "" for channel in channels]
    facts = {
        "sample_rate_hz": float(recording.sample_rate_hz),
        "unit": units if len(set(units)) > 1 else units[0],
        "rpm": info.rpm,
        "start_time": None if span.start else info.start_time,
        "channel_names": list(map(info.channel_name, channels)) if info.channel_names else None,
        "simulated": info.simulated,
    }
    attributes = {name: value for name, value in facts.items() if value}
    if not info.is_stack:
        write_continuous(
            out,
            (len(channels), len(span)),
            read_blocks(recording, span, context, tr("Exporting")),
            attributes,
        )
        return
    records = slice(span.start // size, -(-span.stop // size))
    whole = range(records.start * size, records.stop * size)
    labels, starts = None, recording.record_starts_s()
    if info.labels_path:
        names, codes = recording.record_labels()
        labels = [names[code] for code in codes[records]]
    blocks = (
        block.reshape(len(channels), -1, size).swapaxes(0, 1)
        for block in read_blocks(recording, whole, context, tr("Exporting"), size)
    )
    shape = len(whole) // size, len(channels), size
    write_stack(out, shape, blocks, attributes, labels, None if starts is None else starts[records])


def _write_sound(recording: Recording, span: range, out: Path, context: Context) -> None:
    import soundfile

    peak = max(
        float(np.nan_to_num(np.abs(b).max(), nan=np.inf, posinf=np.inf))
        for b in read_blocks(recording, span, context.part(0, 0.3), tr("Exporting"))
    )
    rate, channels = round(recording.sample_rate_hz), len(recording.channels)
    if peak == np.inf:
        cause = tr(
            "has missing data, which a WAV file could only hold as silence. Choose another span."
        )
        raise InputError(f"{recording.source.file}: {cause}")
    if not (1 <= rate < 2**31 and channels <= 1024):
        raise InputError(tr("A WAV file holds a rate of 1 Hz or more, and up to 1,024 channels."))
    if peak > 1:
        unit = recording.info.unit or ""
        context.notice(
            tr("Full scale in the WAV file is {peak:.7g} {unit}", peak=peak, unit=unit).strip()
        )
    kind = "WAV" if 4 * channels * len(span) < _WAV_BYTES else "RF64"
    with (
        replacing(out) as draft,
        draft.open("wb") as file,
        soundfile.SoundFile(file, "w", rate, channels, "FLOAT", format=kind) as sound,
    ):
        for block in read_blocks(recording, span, context.part(0.3, 1), tr("Exporting")):
            sound.write(block.T / np.float32(max(1, peak)))


def _in_few_digits(samples: Floats) -> Floats:
    """Each float32 as a float64 with a short text that reads back the same."""
    shortest = exact = samples.astype(np.float64)
    with np.errstate(all="ignore"):
        to_one_digit = -np.floor(np.log10(np.abs(exact)))
        for more in (8, 7, 6, 5):
            scale = 10.0 ** (to_one_digit + more)
            rounded = np.round(exact * scale) / scale
            shortest = np.where(rounded.astype(np.float32) == samples, rounded, shortest)
    return shortest


def _write_samples(recording: Recording, span: range, out: Path, context: Context) -> None:
    info, start = recording.info, span.start
    titles = ((info.channel_name(channel), info.unit_of(channel)) for channel in recording.channels)
    with table_file(out, ["time_s", *(f"{n} ({u})" if u else n for n, u in titles)]) as table:
        for block in read_blocks(recording, span, context, tr("Exporting")):
            for part in np.array_split(block, 1 + block.size // _VALUES_AT_ONCE, axis=1):
                context.check()
                times = np.arange(start, start + part.shape[1]) / recording.sample_rate_hz
                # In a list, a missing sample is written as nan and not left blank.
                values = (v if np.isfinite(v).all() else v.tolist() for v in _in_few_digits(part))
                table.write_columns([times.round(12), *values])
                table.commit()
                start += part.shape[1]


def convert(spec: ConvertSpec, context: Context) -> Path:
    """The output's suffix chooses the format. With none it is the native archive."""
    check_output(spec.out, [spec.selection.source.file])
    suffix = spec.out.suffix.casefold()
    if suffix in PICTURE_SUFFIXES:
        write_picture([trace(spec.selection, context).chart], spec.out)
        return spec.out
    if spec.out.resolve().parent == spec.selection.source.file.resolve():
        raise InputError(
            tr("{file}: would become a snapshot of the folder. Put it elsewhere.", file=spec.out)
        )
    writers = {".wav": _write_sound, ".csv": _write_samples}
    if suffix not in (*writers, *HDF5_SUFFIXES, ""):
        raise InputError(tr("{file}: must end in .h5, .wav, .csv, .png or .svg.", file=spec.out))
    with opened(spec.selection, context) as (recording, span):
        writers.get(suffix, _write_archive)(recording, span, spec.out, context)
    return spec.out
