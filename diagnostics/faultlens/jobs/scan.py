"""Judge every window of some recordings."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.events import Event
from faultlens.core.limits import MAX_LIVE_CHANNELS
from faultlens.core.manifest import Manifest
from faultlens.core.omega import novelty_of
from faultlens.core.output import check_output
from faultlens.core.recording import Recording, Source
from faultlens.core.text import tr
from faultlens.core.verdicts import Scanned, Status, Verdicts
from faultlens.core.windows import Grid, Windows, read_grid
from faultlens.io.archives import open_recording
from faultlens.jobs.expectations import factor_to_suit
from faultlens.jobs.models import load_judge
from faultlens.jobs.notices import note_new_speed, note_oddities
from faultlens.jobs.review.from_scans import ScanKeeper
from faultlens.jobs.scan_events import events_in
from faultlens.reports.table_file import table_file, write_table
from faultlens.reports.verdict_table import COLUMNS, verdict_rows
from faultlens.reports.workspace_tables import EVENT_COLUMNS, event_row

if TYPE_CHECKING:
    from faultlens.vibration.judge import Judge

_WINDOWS_SHARE = 0.6  # of the work, where events are wanted too


@dataclass(frozen=True)
class ScanSpec:
    sources: tuple[Source, ...]
    model: Path
    out: Path | None = None
    threshold: float | None = None  # a novelty; by default the model's own
    omega: float | None = None  # the same, as Ω
    events_out: Path | None = None
    finds_events: bool = False  # though they are not to be written
    workspace: Path | None = None  # whose queue takes the unknown events
    emits_waveforms: bool = False

    def threshold_for(self, manifest: Manifest) -> float:
        if self.omega is None:
            return manifest.threshold if self.threshold is None else self.threshold
        if manifest.method == "ensemble":
            raise InputError(
                tr("{file}: an ensemble has no Ω. Give --threshold, in nats.", file=self.model)
            )
        return novelty_of(self.omega)


@dataclass(frozen=True)
class ScanSummary:
    counts: dict[Status, int]
    failures: tuple[str, ...]  # a message for each file that could not be scanned
    events: int = 0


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


def _scan_source(
    judge: "Judge", source: Source, events_at: float | None, context: Context
) -> Iterator[Scanned | Event]:
    """Its windows, and then its events if a threshold is given for them."""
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
        kept, windows_end = [], 1 if events_at is None else _WINDOWS_SHARE
        for share, windows in read_grid(recording, recording.channels, grid, size):
            yield (part := judged(judge, recording, windows.scaled(factor), context))
            kept += [part.verdicts] * (events_at is not None)
            context.progress(share * windows_end, tr("Scanning {file}", file=source.file.name))
        if events_at is not None and len(recording.channels) > MAX_LIVE_CHANNELS:
            context.notice(
                tr("{file}: has too many channels to look for events in.", file=source.file)
            )
        elif events_at is not None:
            yield from events_in(
                recording, judge, Verdicts.joined(kept), events_at, context.part(windows_end, 1)
            )
        if recording.met_damage:
            raise _PartlyDamaged(
                tr("{file}: parts of it are damaged, and are marked invalid.", file=source.file)
            )


def _check_outputs(spec: ScanSpec) -> None:
    outputs = [out for out in (spec.out, spec.events_out) if out]
    if len({out.resolve() for out in outputs}) < len(outputs):
        raise InputError(tr("{file}: cannot hold both the windows and the events.", file=spec.out))
    for out in outputs:
        check_output(out, [spec.model, *(source.file for source in spec.sources)])


def scan(spec: ScanSpec, context: Context) -> ScanSummary:
    """Emits `Scanned` for each block, and any `Event`. A bad file costs only its own rows."""
    _check_outputs(spec)
    context.progress(0, tr("Loading the model"))
    judge = load_judge(spec.model)
    threshold = spec.threshold_for(judge.manifest)
    events_at = threshold if spec.events_out or spec.finds_events or spec.workspace else None
    counts, failures = np.zeros(len(Status) + 1, int), []  # and last, the events
    with ExitStack() as stack:
        table, event_table = (
            stack.enter_context(table_file(out, columns)) if out else None
            for out, columns in ((spec.out, COLUMNS), (spec.events_out, EVENT_COLUMNS))
        )
        keeper = ScanKeeper(spec.workspace, spec.model) if spec.workspace else None
        stack.callback(keeper.close if keeper else lambda: None)
        tables = list(filter(None, (table, event_table)))
        for index, source in enumerate(spec.sources):
            own = np.zeros_like(counts)
            try:
                for part in _scan_source(
                    judge, source, events_at, context.step(index, len(spec.sources))
                ):
                    if isinstance(part, Event):
                        own[-1] += 1
                        if keeper:
                            keeper.keep(part, context)
                        context.emit(part if spec.emits_waveforms else replace(part, capture=None))
                        if event_table:
                            event_table.write_rows([event_row(part)])
                    else:
                        own[:-1] += part.verdicts.counts(threshold)
                        context.emit(part)
                        if table:
                            table.write_rows(verdict_rows(part, threshold))
            except InputError as error:
                failures.append(str(error))
                if not isinstance(error, _PartlyDamaged):
                    for each in tables:
                        each.drop_uncommitted()
                    continue
            counts += own
            for each in tables:
                each.commit()
        if not counts.any():
            raise InputError("\n".join(failures) or tr("There is no file to scan."))
    *windows, events = counts.tolist()
    return ScanSummary(dict(zip(Status, windows, strict=True)), tuple(failures), events)


@dataclass(frozen=True)
class ExportVerdictsSpec:
    scanned: Scanned
    threshold: float
    out: Path


def export_verdicts(spec: ExportVerdictsSpec, context: Context) -> Path:
    with table_file(spec.out, COLUMNS) as table:
        for share, part in spec.scanned.in_blocks():
            table.write_rows(verdict_rows(part, spec.threshold))
            table.commit()
            context.progress(share, tr("Exporting"))
    return spec.out


@dataclass(frozen=True)
class ExportEventsSpec:
    events: tuple[Event, ...]
    out: Path


def export_events(spec: ExportEventsSpec, context: Context) -> Path:
    write_table(spec.out, EVENT_COLUMNS, map(event_row, spec.events))
    return spec.out
