"""Which of a workspace's events a report or a bundle is about."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.alarms import Alarm
from faultlens.core.assets import Asset
from faultlens.core.errors import InputError
from faultlens.core.events import StoredEvent
from faultlens.core.text import tr
from faultlens.store.workspace import alarms, assets, events
from faultlens.store.workspace.database import Workspace


@dataclass(frozen=True)
class EvidenceSpec:
    workspace: Path
    out: Path
    asset_id: int | None = None
    event_ids: Sequence[int] = ()  # or else all of the asset's, in the period
    since: float = -math.inf
    until: float = math.inf


@dataclass(frozen=True)
class Selected:
    asset: Asset
    events: list[StoredEvent]
    alarms: list[Alarm]


def selected(workspace: Workspace, spec: EvidenceSpec) -> Selected:
    if spec.since > spec.until:
        raise InputError(tr("The period ends before it begins."))
    found = [events.required_event(workspace, int(own)) for own in sorted(set(spec.event_ids))]
    if len(owners := {own.asset_id for own in found} | set(filter(None, [spec.asset_id]))) != 1:
        raise InputError(tr("Name one asset, or events that are all of one."))
    asset = assets.asset_with(workspace, owners.pop())
    every = alarms.all_alarms(workspace, asset.id)
    if found:
        linked = {own.alarm_id for own in found}
        return Selected(asset, found, [alarm for alarm in every if alarm.id in linked])
    within = [
        a for a in every if a.since <= spec.until and (a.cleared_at or math.inf) >= spec.since
    ]
    return Selected(
        asset, list(events.all_events(workspace, asset.id, spec.since, spec.until)), within
    )


def most_telling(found: Iterable[StoredEvent]) -> list[StoredEvent]:
    """Those with waveforms. The largest of each verdict comes first, then each one's second."""
    by_verdict: dict[object, list[StoredEvent]] = {}
    for own in sorted(found, key=lambda own: -own.event.peak):
        if own.has_waveform:
            verdict = own.decided or (
                own.event.label if own.event.status == "known" else own.event.status
            )
            by_verdict.setdefault(verdict, []).append(own)
    ranked = [(rank, own) for group in by_verdict.values() for rank, own in enumerate(group)]
    return [own for _, own in sorted(ranked, key=lambda pair: pair[0])]
