"""A fault review from the workspace: of one event, or of an asset over a period."""

import math
import textwrap
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from faultlens.core.alarms import KINDS
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.events import StoredEvent
from faultlens.core.output import check_output
from faultlens.core.site_time import shown
from faultlens.core.text import tr, tr_count
from faultlens.jobs.evidence.checksums import checksums_for
from faultlens.jobs.evidence.selection import EvidenceSpec, Selected, most_telling, selected
from faultlens.jobs.review.portrait import spectrum_of
from faultlens.reports import alarm_wording, event_wording, fault_review
from faultlens.reports.event_charts import timeline_chart
from faultlens.reports.fault_review import Exhibit
from faultlens.reports.pdf import Figure, Lead, Part, write_pdf
from faultlens.reports.review_wording import decision_words
from faultlens.reports.trend_chart import trend_chart
from faultlens.store.workspace import assets, events, labels, trends, versions
from faultlens.store.workspace.database import Workspace

_EXHIBITS, _TREND_POINTS, _NOTE_LETTERS = 3, 400, 700


def _exhibit(workspace: Workspace, stored: StoredEvent) -> Exhibit:
    """Against the version that judged it."""
    event, capture = stored.event, events.capture_of(workspace, stored.id)
    model = versions.model_with(workspace, event.model_id)[1] if event.model_id else None
    with suppress(InputError):  # it is clipped
        if capture:
            return Exhibit(event, capture, *spectrum_of(event, capture, model)[:2])
    return Exhibit(event, capture, None, "")


def _notes(workspace: Workspace, found: Selected) -> list[Part]:
    ids, rows = {own.id for own in found.events}, []
    for decision in labels.decisions(workspace, found.asset.id).values():
        if count := len(ids.intersection(labels.events_under(workspace, decision))):
            words = decision_words(decision.kind, decision.text)
            words = words if decision.kind == "note" else tr("Labelled: {words}", words=words)
            first, *rest = textwrap.wrap(words, _NOTE_LETTERS) or [""]  # a row must fit on a page
            rows.append((shown(decision.time, workspace.zone), decision.who, f"{count:,}", first))
            rows += [("", "", "", part) for part in rest]
    return fault_review.listed(
        tr("Review and notes"), (tr("When"), tr("Who"), tr("Events"), tr("What")), rows, 300
    )


def _event_parts(workspace: Workspace, found: Selected) -> list[Part]:
    (stored,), zone = found.events, workspace.zone
    event = stored.event
    lead = [
        tr(
            "{what} at {sensor}: {verdict}",
            what=event_wording.nature(event),
            sensor=event.sensor,
            verdict=event_wording.verdict(event),
        )
    ]
    if stored.decision:
        lead.append(
            tr(
                "The reviewer's finding: {words}.",
                words=decision_words(stored.decision, stored.decided),
            )
        )
    lead += [alarm_wording.what_to_do(alarm) for alarm in found.alarms if not stored.decision]
    about = {
        tr("Asset"): stored.asset,
        tr("When"): shown(event.time, zone) + f" ({tr('during planned work')})" * event.inhibited,
        tr("Peak"): event_wording.size(event),
        tr("Speed"): f"{event.rpm:g} rpm" if event.rpm else "",
        tr("Judged by"): versions.model_title(workspace, event.model_id),
        tr("Source"): tr(
            "{file}, at {seconds:.4f} s", file=Path(event.file).name, seconds=event.file_start_s
        )
        * bool(event.file),
    }
    exhibit = fault_review.exhibit_parts(_exhibit(workspace, stored), in_full=True)
    return [Lead(lead), fault_review.facts(about), *exhibit]


def _summary(found: Selected) -> Lead:
    waiting = sum(own.event.status in ("unknown", "") and not own.decision for own in found.events)
    still = [alarm for alarm in found.alarms if not (alarm.cleared_at and alarm.acknowledged_at)]
    counts = (
        tr_count("{count} event", "{count} events", len(found.events)),
        tr_count("{count} alarm", "{count} alarms", len(found.alarms)),
    )
    lines = [
        ", ".join(counts),
        tr(
            "Not yet reviewed: {events:,}. Alarms still open: {alarms:,}.",
            events=waiting,
            alarms=len(still),
        ),
    ]
    for alarm in sorted(still, key=lambda own: KINDS.index(own.kind))[:1]:
        lines.append(f"{alarm_wording.what(alarm)}. {alarm_wording.what_to_do(alarm)}")
    return Lead(lines)


def _period_parts(workspace: Workspace, found: Selected, spec: EvidenceSpec) -> list[Part]:
    zone, asset, times = (
        workspace.zone,
        found.asset,
        np.array([own.event.time for own in found.events]),
    )
    outline = trends.outline_between(workspace, asset.id, spec.since, spec.until, _TREND_POINTS)
    outline = outline[:0] if spec.event_ids else outline
    known = (
        np.concatenate([times, outline[:, 0]])
        if len(times) + len(outline)
        else np.array([time.time()])
    )
    ends = (
        given if math.isfinite(given) else seen
        for given, seen in ((spec.since, known.min()), (spec.until, known.max()))
    )
    about = {
        tr("Period"): " – ".join(shown(end, zone) for end in ends),
        tr("Model now in use"): versions.model_title(workspace, asset.model_id) or tr("none"),
    }
    parts: list[Part] = [_summary(found), fault_review.facts(about)]
    unit = assets.states(workspace).get(asset.id, assets.State()).unit
    if chart := trend_chart(outline, False, unit, zone):
        parts.append(Figure(chart, 1.6))
    if len(times):
        names = [
            own.decided or event_wording.verdict(own.event, short=True) for own in found.events
        ]
        parts.append(
            Figure(
                timeline_chart(times, names, zone, tr("Events")),
                0.9 + 0.17 * min(8, len(set(names))),
            )
        )
    verdicts = [
        (event_wording.verdict(own.event, short=True), decision_words(own.decision, own.decided))
        for own in found.events
    ]
    return [*parts, *fault_review.verdict_counts(verdicts)]


def _exhibits(workspace: Workspace, found: Sequence[StoredEvent]) -> list[Part]:
    def title(own: StoredEvent) -> str:
        words = " · ".join(filter(None, (shown(own.event.time, workspace.zone), own.decided)))
        return tr("Event {number}: {words}", number=own.id, words=words)

    return fault_review.notable(
        {title(own): _exhibit(workspace, own) for own in most_telling(found)[:_EXHIBITS]}
    )


def write_report(spec: EvidenceSpec, context: Context) -> Path:
    check_output(spec.out)
    context.progress(0, tr("Gathering the evidence"))
    with Workspace(spec.workspace) as workspace:
        with workspace.transaction(writes=False):
            found, is_one, zone = (
                selected(workspace, spec),
                len(set(spec.event_ids)) == 1,
                workspace.zone,
            )
            parts = (
                _event_parts(workspace, found) if is_one else _period_parts(workspace, found, spec)
            )
            parts += [*fault_review.alarm_list(found.alarms, zone), *_notes(workspace, found)]
            parts += [] if is_one else _exhibits(workspace, found.events)
            used = {own.event.model_id for own in found.events}
            known = versions.versions_of(workspace, found.asset.id)
            models = {
                versions.model_title(workspace, own.id): own.sha256
                for own in known
                if own.id in used
            }
            state = assets.states(workspace).get(found.asset.id, assets.State())
        files = checksums_for(
            workspace, found.asset, (own.event.file for own in found.events), context.part(0.2, 0.6)
        )
    name = found.asset.name
    title = (
        tr("Event {number} on {asset}", number=found.events[0].id, asset=name)
        if is_one
        else tr("Fault review: {asset}", asset=name)
    )
    simulated = state.simulated or any(own.event.simulated for own in found.events)
    replayed = any(own.event.replayed for own in found.events)
    parts += fault_review.provenance(models, files) if found.events else []
    write_pdf(
        fault_review.document(title, parts, zone, simulated, replayed),
        spec.out,
        context.part(0.6, 1),
    )
    return spec.out
