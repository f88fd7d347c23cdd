"""Judge every window of some recordings."""

import math
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import chain, groupby
from pathlib import Path

import numpy as np

from faultlens.core.context import Context, Notice
from faultlens.core.errors import InputError
from faultlens.core.events import Event
from faultlens.core.manifest import Manifest
from faultlens.core.omega import novelty_of
from faultlens.core.output import check_output
from faultlens.core.recording import Source
from faultlens.core.text import tr, tr_count
from faultlens.core.verdicts import Scanned, Status
from faultlens.io.probe import PROBE
from faultlens.jobs.batch.journal import Journal
from faultlens.jobs.batch.judging import Failure, News, Orders
from faultlens.jobs.batch.parts import Part, cut, files_of
from faultlens.jobs.batch.plan import news_of
from faultlens.jobs.models import load_judge
from faultlens.jobs.review.from_scans import ScanKeeper
from faultlens.reports.table_file import table_file
from faultlens.reports.verdict_table import COLUMNS, verdict_rows
from faultlens.reports.workspace_tables import EVENT_COLUMNS, event_row


@dataclass(frozen=True)
class ScanSpec:
    sources: tuple[Source, ...]  # a folder stands for each recording in it and below it
    model: Path
    out: Path | None = None
    threshold: float | None = None  # a novelty; by default the model's own
    omega: float | None = None  # the same, as Ω
    events_out: Path | None = None
    finds_events: bool = False  # though they are not to be written
    workspace: Path | None = None  # whose queue takes the unknown events
    emits_waveforms: bool = False
    as_timeline: bool = False  # a folder is one stack of snapshots instead
    jobs: int | None = None  # the cores to use; by default all
    scheduler: str | None = None  # of Dask

    @property
    def outputs(self) -> list[Path]:
        return [out for out in (self.out, self.events_out) if out]

    def threshold_for(self, manifest: Manifest) -> float:
        if self.omega is None:
            return manifest.threshold if self.threshold is None else self.threshold
        if manifest.method == "ensemble":
            raise InputError(
                tr("{file}: an ensemble has no Ω. Give --threshold, in nats.", file=self.model)
            )
        return novelty_of(self.omega)

    def check(self) -> None:
        if self.omega is not None and not 0 <= self.omega < 1:
            raise InputError(
                tr("--omega is {omega:g}, and must be from 0 to below 1.", omega=self.omega)
            )
        if self.threshold is not None and not 0 <= self.threshold < math.inf:
            raise InputError(
                tr("--threshold is {value:g}, and must be 0 or more.", value=self.threshold)
            )
        if self.jobs is not None and self.jobs < 1:
            raise InputError(tr("--jobs is {count}, and must be 1 or more.", count=self.jobs))
        if len({out.resolve() for out in self.outputs}) < len(self.outputs):
            raise InputError(
                tr("{file}: cannot hold both the windows and the events.", file=self.out)
            )


@dataclass(frozen=True)
class FileTally:
    file: Path
    counts: dict[Status, int]
    events: int


@dataclass(frozen=True)
class ScanSummary:
    files: tuple[FileTally, ...]  # those whose rows stand
    failures: tuple[str, ...]  # a message for each file that could not be scanned in full

    @property
    def counts(self) -> dict[Status, int]:
        return {status: sum(own.counts[status] for own in self.files) for status in Status}

    @property
    def events(self) -> int:
        return sum(own.events for own in self.files)


class _Results:
    """Takes each file's news to the tables, the workspace and whoever runs the scan."""

    def __init__(
        self, spec: ScanSpec, threshold: float, journal: Journal, stack: ExitStack, context: Context
    ) -> None:
        self._spec, self._threshold, self._context = spec, threshold, context
        self._journal = journal
        self._windows, self._events = (
            stack.enter_context(table_file(out, columns, journal.draft_of(out))) if out else None
            for out, columns in ((spec.out, COLUMNS), (spec.events_out, EVENT_COLUMNS))
        )
        keeper = spec.workspace and ScanKeeper(spec.workspace, spec.model)
        self._keeper = stack.enter_context(closing(keeper)) if keeper else None
        self._files: list[FileTally] = []
        self._failures: list[str] = []
        self._passed_over: list[str] = []

    def _take_event(self, event: Event) -> None:
        if self._keeper:
            self._keeper.keep(event, self._context)
            if self._keeper.has_failed:  # the journal holds no waveform to keep later
                self._journal.stop_recording()
        self._context.emit(event if self._spec.emits_waveforms else replace(event, capture=None))
        if self._events:
            self._events.write_rows([event_row(event)])

    def take_file(self, whole: Part, news: Iterable[News]) -> None:
        counts, events, failure = np.zeros(len(Status), int), 0, None
        for item in news:
            if failure and not failure.keeps_rows:
                continue
            if isinstance(item, Scanned):
                counts += item.verdicts.counts(self._threshold)
                self._context.emit(item)
                if self._windows:
                    self._windows.write_rows(verdict_rows(item, self._threshold))
            elif isinstance(item, Event):
                events += 1
                self._take_event(item)
            elif isinstance(item, Notice):
                self._context.emit(item)
            else:
                failure = item
        self._end_file(whole, dict(zip(Status, counts.tolist(), strict=True)), events, failure)

    def _end_file(
        self, whole: Part, counts: dict[Status, int], events: int, failure: Failure | None
    ) -> None:
        stands = failure is None or failure.keeps_rows
        for table in filter(None, (self._windows, self._events)):
            (table.commit if stands else table.drop_uncommitted)()
        if stands:
            self._files.append(FileTally(whole.source.file, counts, events))
        if failure:
            (self._passed_over if failure.is_notes else self._failures).append(failure.message)

    def summary(self) -> ScanSummary:
        if not self._files:
            causes = "\n".join(self._failures + self._passed_over)
            raise InputError(causes or tr("There is no file to scan."))
        if self._passed_over:
            self._context.notice(
                tr_count(
                    "{count} file is no recording, and is passed over: {first}",
                    "{count} files are no recordings, and are passed over. The first is {first}",
                    len(self._passed_over),
                    first=self._passed_over[0],
                )
            )
        return ScanSummary(tuple(self._files), tuple(self._failures))


def scan(spec: ScanSpec, context: Context) -> ScanSummary:
    """Emits `Scanned` and `Event` in the tables' order. A bad file costs only its own rows."""
    spec.check()
    files = files_of(spec.sources, spec.as_timeline, context)
    for out in spec.outputs:
        check_output(out, [spec.model, *(whole.source.file for whole in files)])
    if any(whole.version for whole in files):
        PROBE.warm_up()  # it loads HDF5 while this process loads the model
    context.progress(0, tr("Loading the model"))
    judge = load_judge(spec.model)
    threshold = spec.threshold_for(judge.manifest)
    finds_events = bool(spec.events_out or spec.finds_events or spec.workspace)
    kept = ("known", "invalid") * spec.emits_waveforms
    kept += ("unknown",) * bool(spec.emits_waveforms or spec.workspace)
    orders = Orders(judge.model, threshold if finds_events else None, kept)
    size = judge.manifest.expects.window_samples
    # Events are found in a whole file, as it runs.
    parts = files if finds_events else [p for f in files for p in cut(f, size, context.part(0, 0))]

    journal = Journal(spec.emits_waveforms, context)
    with ExitStack() as stack:
        if spec.outputs and len(parts) > 1:
            terms = orders.digest(), spec.workspace and spec.workspace.absolute()
            stack.enter_context(journal.kept_for(spec.outputs[0], terms))
        results = _Results(spec, threshold, journal, stack, context)
        news = news_of(parts, judge, orders, journal, spec.jobs, spec.scheduler, context)
        for number, own in groupby(stack.enter_context(closing(news)), lambda pair: pair[0].number):
            results.take_file(files[number], chain.from_iterable(items for _, items in own))
        return results.summary()
