"""An asset's latest events and its trend, and one event's evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.events import Capture, StoredEvent
from faultlens.store.workspace import events, trends
from faultlens.store.workspace.database import Workspace

_MOST_EVENTS, _TREND_POINTS = 1000, 400


@dataclass(frozen=True)
class ItemSpec:
    workspace: Path
    id: int
    span_s: float = 0.0  # of a trend


@dataclass(frozen=True)
class RecentSpec:
    workspace: Path
    asset_id: int
    known: Sequence[StoredEvent] = ()  # from the last time of asking


def recent_events(spec: RecentSpec, context: Context) -> list[StoredEvent]:
    """The latest first."""
    with Workspace(spec.workspace) as workspace:
        after = spec.known[0].id if spec.known else 0
        new = events.latest_events(workspace, spec.asset_id, after, _MOST_EVENTS)
    return [*new, *spec.known][:_MOST_EVENTS]


def evidence(spec: ItemSpec, context: Context) -> tuple[StoredEvent, Capture | None]:
    with Workspace(spec.workspace) as workspace:
        return events.required_event(workspace, spec.id), events.capture_of(workspace, spec.id)


def trend_outline(spec: ItemSpec, context: Context) -> Floats:
    with Workspace(spec.workspace) as workspace:
        return trends.outline(workspace, spec.id, spec.span_s, _TREND_POINTS)
