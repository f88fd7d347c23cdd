"""A fault review from the workspace: of one event, or of an asset over a period."""

import math
import textwrap
import time
from collections import Counter
from datetime import tzinfo
from pathlib import Path

import numpy as np

from faultlens.core.alarms import Alarm
from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.events import StoredEvent
from faultlens.core.output import check_output
from faultlens.core.site_time import shown
from faultlens.core.text import listed, sentence, tr, tr_count
from faultlens.jobs.evidence.checksums import checksums_for
from faultlens.jobs.evidence.exhibit import exhibit_of
from faultlens.jobs.evidence.selection import EvidenceSpec, Selected, Tally
from faultlens.reports import alarm_wording, event_wording, fault_review
from faultlens.reports.event_charts import timeline_chart
from faultlens.reports.fault_review import Exhibit
from faultlens.reports.pdf import Figure, Lead, Part, write_pdf
from faultlens.reports.review_wording import decision_words, finding
from faultlens.reports.trend_chart import trend_chart
from faultlens.store.workspace import assets, events, trends, versions
from faultlens.store.workspace.database import Workspace

_EXHIBITS, _TREND_POINTS, _NOTE_LETTERS = 3, 400, 700


def _exhibit(workspace: Workspace, stored: StoredEvent) -> Exhibit:
    """Against the version that judged it."""
    event, capture = stored.event, events.capture_of(workspace, stored.id)
    model = versions.model_with(workspace, event.model_id)[1] if event.model_id else None
    return exhibit_of(event, capture, model)


def _notes(found: Selected, zone: tzinfo) -> list[Part]:
    rows = []
    for decision, event_ids in found.decisions():
        words = decision_words(decision.kind, decision.text)
        words = words if decision.kind == "note" else tr("Labelled: {words}", words=words)
        first, *rest = textwrap.wrap(words, _NOTE_LETTERS) or [""]  # a row must fit on a page
        rows.append((shown(decision.time, zone), decision.who, f"{len(event_ids):,}", first))
        rows += [("", "", "", part) for part in rest]
    header = tr("When"), tr("Who"), tr("Events"), tr("What")
    return fault_review.table_of(tr("Review and notes"), header, rows, tuple, 300)


def _event_parts(workspace: Workspace, stored: StoredEvent, alarms: list[Alarm]) -> list[Part]:
    event, zone = stored.event, workspace.zone
    lead = [
        tr(
            "{what} at {sensor}: {verdict}",
            what=event_wording.nature(event),
            sensor=event.sensor,
            verdict=event_wording.verdict(event),
        )
    ]
    if stored.decision:
        lead.append(finding(stored))
    lead += [alarm_wording.what_to_do(alarm) for alarm in alarms if not stored.decision]
    about = {
        tr("Asset"): stored.asset,
        tr("When"): shown(event.time, zone) + f" ({tr('during planned work')})" * event.inhibited,
        tr("Peak"): event_wording.amount(event.peak, event.unit),
        tr("Above the background"): "" if event.above_db is None else f"{event.above_db:.0f} dB",
        tr("Speed"): f"{event.rpm:g} rpm" if event.rpm else "",
        tr("Judged by"): versions.model_title(workspace, event.model_id),
        tr("Source"): tr(
            "{file}, at {seconds:.4f} s", file=Path(event.file).name, seconds=event.file_start_s
        )
        * bool(event.file),
    }
    exhibit = fault_review.exhibit_parts(_exhibit(workspace, stored), in_full=True)
    return [Lead(lead), fault_review.facts(about), *exhibit]


def _summary(tallies: list[Tally], alarms: list[Alarm], alarm_count: int) -> Lead:
    still = [alarm for alarm in alarms if alarm.is_open]
    counts = (
        tr_count("{count} event", "{count} events", sum(own.events for own in tallies)),
        tr_count("{count} alarm", "{count} alarms", alarm_count),
    )
    lines = [
        listed(counts, "phrases"),
        tr(
            "Not yet reviewed: {events:,}. Alarms still open: {alarms:,}.",
            events=sum(own.waiting for own in tallies),
            alarms=len(still),
        ),
    ]
    if gravest := min(still, key=lambda alarm: alarm.urgency, default=None):
        lines.append(f"{sentence(alarm_wording.what(gravest))} {alarm_wording.what_to_do(gravest)}")
    return Lead(lines)


def _period_parts(
    workspace: Workspace, found: Selected, tallies: list[Tally], spec: EvidenceSpec
) -> list[Part]:
    zone, asset = workspace.zone, found.asset
    outline: Floats = np.zeros((0, 3))
    if not spec.event_ids:
        outline = trends.outline_between(workspace, asset.id, spec.since, spec.until, _TREND_POINTS)
    known = [*(found.first, found.last) * bool(found.count), *outline[:, 0]] or [time.time()]
    ends = (
        given if math.isfinite(given) else seen
        for given, seen in ((spec.since, min(known)), (spec.until, max(known)))
    )
    about = {
        tr("Period"): " – ".join(shown(end, zone) for end in ends),
        tr("Model now in use"): versions.model_title(workspace, asset.model_id) or tr("none"),
    }
    parts: list[Part] = [fault_review.facts(about)]
    unit = assets.states(workspace).get(asset.id, assets.State()).unit
    if chart := trend_chart(outline, False, unit, zone):
        parts.append(Figure(chart, 1.6))
    verdicts, names = Counter[tuple[str, str]](), []
    for own in tallies:
        verdict = event_wording.short_verdict(own.status, own.label)
        verdicts[verdict, decision_words(own.decision, own.decided)] += own.events
        names.append(own.decided or verdict)
    if tallies:
        chart = timeline_chart(np.array([own.time for own in tallies]), names, zone, tr("Events"))
        parts.append(Figure(chart, 0.9 + 0.17 * min(8, len(set(names)))))
    return [*parts, *fault_review.verdict_counts(verdicts)]


def _exhibits(workspace: Workspace, found: Selected) -> list[Part]:
    def title(own: StoredEvent) -> str:
        words = " · ".join(filter(None, (shown(own.event.time, workspace.zone), own.decided)))
        return tr("Event {number}: {words}", number=own.id, words=words)

    chosen = (events.required_event(workspace, own) for own in found.most_telling()[:_EXHIBITS])
    return fault_review.notable({title(own): _exhibit(workspace, own) for own in chosen})


def write_report(spec: EvidenceSpec, context: Context) -> Path:
    check_output(spec.out)
    context.progress(0, tr("Gathering the evidence"))
    with Workspace(spec.workspace) as workspace:
        with workspace.transaction(writes=False):
            found, zone = Selected(workspace, spec), workspace.zone
            asset, tallies = found.asset, found.tallies()
            alarms, alarm_count = found.alarms(fault_review.MOST_ROWS), found.alarm_count()
            context.progress(0.1, tr("Gathering the evidence"))
            lists = [*fault_review.alarm_list(alarms, alarm_count, zone), *_notes(found, zone)]
            if spec.event_ids and found.count == 1:
                (stored,) = found.events()
                title = tr("Event {number} on {asset}", number=stored.id, asset=asset.name)
                parts = [*_event_parts(workspace, stored, alarms), *lists]
            else:
                title = tr("Fault review: {asset}", asset=asset.name)
                parts = [
                    _summary(tallies, alarms, alarm_count),
                    *_period_parts(workspace, found, tallies, spec),
                    *lists,
                    *_exhibits(workspace, found),
                ]
            used = {own.model_id for own in tallies}
            models = {
                versions.model_title(workspace, own.id): own.sha256
                for own in versions.versions_of(workspace, asset.id)
                if own.id in used
            }
            state, files = assets.states(workspace).get(asset.id, assets.State()), found.files()
        sums = checksums_for(workspace, asset, files, context.part(0.2, 0.6))
    parts += fault_review.provenance(models, sums) if tallies else []
    simulated = state.simulated or any(own.simulated for own in tallies)
    replayed = any(own.replayed for own in tallies)
    document = fault_review.document(title, parts, zone, simulated, replayed)
    write_pdf(document, spec.out, context.part(0.6, 1))
    return spec.out
