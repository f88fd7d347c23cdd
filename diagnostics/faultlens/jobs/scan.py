"""Judge every window of some recordings."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.manifest import Manifest
from faultlens.core.omega import novelty_of
from faultlens.core.output import check_output, replacing
from faultlens.core.recording import Recording, Source
from faultlens.core.text import tr
from faultlens.core.verdicts import Scanned, Status
from faultlens.core.windows import Grid, Windows, read_grid
from faultlens.io.archives import open_recording
from faultlens.jobs.expectations import factor_to_suit
from faultlens.jobs.models import load_judge
from faultlens.jobs.notices import note_new_speed, note_oddities
from faultlens.reports.verdict_table import VerdictTable

if TYPE_CHECKING:
    from faultlens.vibration.judge import Judge


@dataclass(frozen=True)
class ScanSpec:
    sources: tuple[Source, ...]
    model: Path
    out: Path | None = None
    threshold: float | None = None  # a novelty; by default the model's own
    omega: float | None = None  # the same, as Ω


@dataclass(frozen=True)
class ScanSummary:
    counts: dict[Status, int]
    failures: tuple[str, ...]  # a message for each file that could not be scanned


class _PartlyDamaged(InputError):
    """The file's rows stand, with its damaged stretches judged invalid."""


def judged(judge: "Judge", recording: Recording, windows: Windows, context: Context) -> Scanned:
    info, source = recording.info, recording.source
    return Scanned(
        str(source.file),
        recording.sample_rate_hz,
        judge.manifest.expects.window_samples,
        info.record_samples if info.is_stack else None,
        judge.manifest.class_names,
        info.simulated,
        judge(windows, recording.channels, source.channel, info.running_rpm, context),
    )


def _threshold(spec: ScanSpec, manifest: Manifest) -> float:
    if spec.omega is None:
        return manifest.threshold if spec.threshold is None else spec.threshold
    if manifest.method == "ensemble":
        raise InputError(
            tr("{file}: an ensemble has no Ω. Give --threshold, in nats.", file=spec.model)
        )
    return novelty_of(spec.omega)


def _scan_source(judge: "Judge", source: Source, context: Context) -> Iterator[Scanned]:
    manifest = judge.manifest
    size = manifest.expects.window_samples
    with open_recording(source, context.part(0, 0)) as recording:
        factor = factor_to_suit(manifest.expects, recording)
        note_oddities(recording, context)
        note_new_speed(manifest, recording, context)
        info = recording.info
        grid = Grid.over(recording, range(info.total_samples), size)
        if not grid:
            raise InputError(
                tr(
                    "{file}: holds {have:g} s at a stretch, and the model needs {want:g} s.",
                    file=source.file,
                    have=info.record_samples / recording.sample_rate_hz,
                    want=manifest.expects.window_s,
                )
            )
        for share, windows in read_grid(recording, recording.channels, grid, size):
            yield judged(judge, recording, windows.scaled(factor), context)
            context.progress(share, tr("Scanning {file}", file=source.file.name))
        if recording.met_damage:
            raise _PartlyDamaged(
                tr("{file}: parts of it are damaged, and are marked invalid.", file=source.file)
            )


def scan(spec: ScanSpec, context: Context) -> ScanSummary:
    """Emits `Scanned` for each block, and keeps none. A bad file costs only its own rows."""
    if spec.out:
        check_output(spec.out, [spec.model, *(source.file for source in spec.sources)])
    context.progress(0, tr("Loading the model"))
    judge = load_judge(spec.model)
    threshold = _threshold(spec, judge.manifest)
    counts, failures = np.zeros(len(Status), int), []
    with ExitStack() as stack:
        table = None
        if spec.out:
            table = stack.enter_context(VerdictTable(stack.enter_context(replacing(spec.out))))
        for index, source in enumerate(spec.sources):
            own = np.zeros_like(counts)
            try:
                for part in _scan_source(judge, source, context.step(index, len(spec.sources))):
                    own += part.verdicts.counts(threshold)
                    context.emit(part)
                    if table:
                        table.write(part, threshold)
            except InputError as error:
                failures.append(str(error))
                if not isinstance(error, _PartlyDamaged):
                    if table:
                        table.drop_uncommitted()
                    continue
            counts += own
            if table:
                table.commit()
        if not counts.any():
            raise InputError("\n".join(failures) or tr("There is no file to scan."))
    return ScanSummary(dict(zip(Status, counts.tolist(), strict=True)), tuple(failures))


@dataclass(frozen=True)
class ExportVerdictsSpec:
    scanned: Scanned
    threshold: float
    out: Path


def export_verdicts(spec: ExportVerdictsSpec, context: Context) -> Path:
    with replacing(spec.out) as draft, VerdictTable(draft) as table:
        for share, part in spec.scanned.in_blocks():
            table.write(part, spec.threshold)
            context.progress(share, tr("Exporting"))
    return spec.out
