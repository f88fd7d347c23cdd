"""A fault review of a scan."""

import heapq
from collections import Counter
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.events import Event
from faultlens.core.output import check_output
from faultlens.core.text import tr, tr_count
from faultlens.core.verdicts import Scanned, Status
from faultlens.jobs.evidence.checksums import checksums
from faultlens.jobs.evidence.exhibit import exhibit_of
from faultlens.jobs.scan import ScanSpec, ScanSummary, scan
from faultlens.reports import event_wording, fault_review, wording
from faultlens.reports.analysis.common import axis_around
from faultlens.reports.figures import Axis, Chart, Series
from faultlens.reports.pdf import Figure, Lead, Part, write_pdf
from faultlens.signal.extremes import pooled
from faultlens.store.model_file import load_model

_EXHIBITS, _COLUMNS = 3, 900


class _Gathered:
    def __init__(self, threshold: float, context: Context) -> None:
        self._threshold, self._context = threshold, context
        self.events: list[Event] = []
        self.largest: list[Event] = []
        self.novelty: list[np.ndarray] = []  # the highest of each moment
        self.windows: Counter[str] = Counter()
        self.simulated = False

    def take(self, news: object) -> None:
        if isinstance(news, Event):
            self.events.append(replace(news, capture=None))
            self.largest = heapq.nlargest(
                _EXHIBITS, [*self.largest, news], lambda e: (e.status == "unknown", e.peak)
            )
        elif isinstance(news, Scanned):
            verdicts, self.simulated = news.verdicts, self.simulated or news.simulated
            self.novelty.append(
                np.fmax.reduceat(verdicts.novelty, np.unique(verdicts.starts, return_index=True)[1])
            )
            known = verdicts.labels[verdicts.status(self._threshold) == Status.KNOWN]
            self.windows.update(
                dict(zip(news.class_names, np.bincount(known).tolist(), strict=False))
            )
        else:
            self._context.emit(news)


def _novelty_chart(found: _Gathered, window_s: float, threshold: float) -> Chart:
    every = np.concatenate(found.novelty)
    highest, length_s = pooled(every, _COLUMNS), len(every) * window_s
    series = [
        Series(
            tr("Strangest window"),
            "trace",
            np.linspace(0, length_s, len(highest)),
            highest,
            plain=True,
        ),
        Series(tr("Unknown above this"), "dashed", np.array([0, length_s]), np.full(2, threshold)),
    ]
    upright = axis_around(tr("Novelty"), np.append(highest, 1.1 * threshold), from_zero=True)
    return Chart(
        tr("How unlike the learnt classes it is"),
        Axis(tr("Time scanned (s)"), 0, length_s),
        upright,
        series,
    )


def _place(event: Event) -> str:
    return tr("{file}, at {seconds:.4f} s", file=Path(event.file).name, seconds=event.start_s)


def _event_row(event: Event) -> tuple[str, ...]:
    nature, size = event_wording.nature(event), event_wording.size(event)
    return _place(event), nature, event.sensor, size, event_wording.verdict(event)


def report_on_a_scan(spec: ScanSpec, out: Path, note: str, context: Context) -> ScanSummary:
    inputs = [spec.model, *(source.file for source in spec.sources)]
    check_output(out, inputs)
    model = load_model(spec.model)
    manifest = model.manifest
    threshold = spec.threshold_for(manifest)
    found = _Gathered(threshold, context.part(0, 0.7))
    summary = scan(
        replace(spec, finds_events=True, emits_waveforms=True),
        Context(found.take, context.is_cancelled),
    )
    unknown, total = (
        sum(event.status == "unknown" for event in found.events),
        sum(summary.counts.values()),
    )
    lead = [
        tr_count(
            "{count} event, of which {unknown:,} unknown",
            "{count} events, of which {unknown:,} unknown",
            len(found.events),
            unknown=unknown,
        ),
        tr("Windows: {counts}.", counts=wording.verdict_counts(list(summary.counts.values()))),
        tr(
            "Up to {share:.0%} of a healthy machine's windows are called unknown by chance. "
            "Events are what count.",
            share=manifest.false_unknown_rate,
        ),
        *summary.failures[:10],
    ]
    about = {
        tr("Model"): f"{spec.model.stem}: {wording.model_summary(manifest)}",
        tr("Threshold"): wording.threshold_origin(manifest, threshold),
        tr("Notes"): note,
    }
    by_class = [
        (name, f"{count:,}", f"{count / total:.1%}")
        for name, count in found.windows.most_common()
        if count
    ]
    files = [own.file for own in summary.files]
    sums = checksums(map(str, [spec.model, *files]), context.part(0.7, 0.8))
    event_header = tr("When"), tr("What"), tr("Where"), tr("Peak"), tr("Verdict")
    parts: list[Part] = [
        Lead(lead),
        fault_review.facts(about),
        Figure(_novelty_chart(found, manifest.expects.window_s, threshold), 1.8),
        *fault_review.table_of(
            tr("Known windows"), (tr("Class"), tr("Windows"), tr("Share")), by_class, tuple
        ),
        *fault_review.table_of(tr("Events"), event_header, found.events, _event_row),
        *fault_review.notable(
            {_place(event): exhibit_of(event, event.capture, model) for event in found.largest}
        ),
        *fault_review.provenance({spec.model.name: sums.pop(str(spec.model))}, sums),
    ]
    name = inputs[1].name if len(inputs) == 2 else tr("{count:,} files", count=len(files))
    zone = datetime.now().astimezone().tzinfo
    assert zone
    write_pdf(
        fault_review.document(tr("Scan of {name}", name=name), parts, zone, found.simulated),
        out,
        context.part(0.8, 1),
    )
    return summary
