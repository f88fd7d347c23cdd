"""The reasons for one verdict."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.output import check_output
from faultlens.core.reasons import Reasons, Vote
from faultlens.core.recording import Recording, Source
from faultlens.core.text import tr
from faultlens.core.verdicts import Scanned
from faultlens.core.windows import read_windows
from faultlens.io.archives import open_recording
from faultlens.jobs.batch.judging import judged
from faultlens.jobs.expectations import factor_to_suit
from faultlens.jobs.models import judge_of
from faultlens.jobs.notices import note_oddities
from faultlens.reports.reasons_table import write_reasons
from faultlens.store.model_file import load_model
from faultlens.vibration.exemplars import Exemplars, band_edges_hz, band_levels_db

if TYPE_CHECKING:
    from faultlens.vibration.judge import Judge


@dataclass(frozen=True)
class ExplainSpec:
    source: Source
    model: Path
    at_s: float  # any moment in the window
    out: Path | None = None
    verdict: Scanned | None = None  # if it is known already
    with_votes: bool = True  # without them, a known verdict loads no network


def _window_start(recording: Recording, at_s: float, size: int) -> int:
    """Of the window that a scan would judge."""
    info = recording.info
    sample = at_s * recording.sample_rate_hz + 1e-3  # a scan's start_s is rounded
    if 0 <= sample < info.total_samples:
        record, within = divmod(int(sample), info.record_samples)
        if (first := within // size * size) + size <= info.record_samples:
            return record * info.record_samples + first
    raise InputError(
        tr(
            "{file}: no whole window lies at {at:g} s. The signal runs from 0 to {length:g} s.",
            file=recording.source.file,
            at=at_s,
            length=info.total_samples / recording.sample_rate_hz,
        )
    )


def _votes(judge: "Judge", window: Floats, context: Context) -> tuple[Vote, ...]:
    manifest = judge.manifest
    votes = judge.detector.score(window, np.full(1, np.nan), context).votes
    assert votes is not None
    return tuple(
        Vote(member.network, member.view, manifest.class_names[own.argmax()], float(own.max()))
        for member, own in zip(manifest.members, votes[0], strict=True)
    )


def explain(spec: ExplainSpec, context: Context) -> Reasons:
    """Where each channel is judged apart and none is chosen, it is the strangest one's verdict."""
    if spec.out:
        check_output(spec.out, [spec.model, spec.source.file])
    model = load_model(spec.model)
    needs_votes = spec.with_votes and bool(model.manifest.members)
    judge = judge_of(model, spec.model) if needs_votes or not spec.verdict else None
    expects = model.manifest.expects
    with open_recording(spec.source) as recording:
        factor = factor_to_suit(expects, recording)
        note_oddities(recording, context)
        start = np.array([_window_start(recording, spec.at_s, expects.window_samples)])
        channels = recording.channels
        windows = read_windows(recording, channels, start, expects.window_samples).scaled(factor)
        scanned = spec.verdict or (judge and judged(judge, recording, windows, context))
    assert scanned
    row = int(np.nan_to_num(scanned.verdicts.novelty, nan=-1).argmax())
    scanned, own = scanned.only(slice(row, row + 1)), slice(row, row + expects.channels)
    window, levels_db, likeness = windows.samples[:, own], None, None
    if not scanned.verdicts.defects[0]:
        levels_db = band_levels_db(window, expects)[0]
        label = int(scanned.verdicts.labels[0])
        exemplars = judge.exemplars if judge else Exemplars.load(model)
        likeness = exemplars.likeness(levels_db, label) if exemplars else None
    reasons = Reasons(
        expects.unit or recording.info.unit,
        tuple(map(recording.info.channel_name, channels[own])),
        band_edges_hz(expects),
        levels_db,
        likeness,
        scanned,
        model.manifest.threshold,
        channels[own],
        _votes(judge, window, context) if judge and needs_votes and levels_db is not None else (),
    )
    if spec.out:
        write_reasons(reasons, spec.out)
    return reasons
