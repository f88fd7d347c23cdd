"""Alarms, and the symptoms that are grouped into them."""

from dataclasses import dataclass, field
from typing import Any

# Where one alarm has several causes, it takes the name of the first of these.
KINDS = (
    "rate",
    "impact",
    "zone",
    "level",
    "fault",
    "unknown",
    "disk",
    "down",
    "stale",
    "dead",
    "model",
    "gap",
    "clipped",
    "unreadable",
    "cap",
)
ABOUT_THE_MACHINE = frozenset(KINDS[:6])  # planned work inhibits these, and no others


@dataclass(frozen=True)
class Symptom:
    group: str  # symptoms of one group, on one asset, make one alarm
    kind: str
    start_s: float
    time: float
    channel: int | None = None
    sensor: str = ""
    subject: str = ""  # a class, zone or sensor: another one calls for attention afresh
    facts: dict[str, Any] = field(default_factory=dict)
    has_event: bool = False  # it is of the latest event
    is_repeat: bool = True  # rather than a reminder that it goes on


@dataclass(frozen=True)
class Relief:
    group: str
    time: float


@dataclass(frozen=True)
class Cause:
    kind: str
    subject: str
    sensor: str
    facts: dict[str, Any]


@dataclass(frozen=True)
class Alarm:
    id: int
    asset_id: int | None  # the workspace's own alarms have none
    asset: str
    group: str
    causes: tuple[Cause, ...]  # the gravest first
    channel: int | None
    start_s: float  # when it was raised, on its source's timeline
    since: float
    last_at: float
    count: int
    calls: int  # the times that it has called for attention
    cleared_at: float | None
    acknowledged_at: float | None
    acknowledged_by: str
    shelved_until: float | None
    shelved_because: str
    largest_event: int | None
    simulated: bool
    replayed: bool

    @property
    def kind(self) -> str:
        return self.causes[0].kind

    @property
    def is_open(self) -> bool:
        return self.cleared_at is None or self.acknowledged_at is None

    @property
    def urgency(self) -> tuple[bool, bool, int]:
        """Sorts real before simulated, going on before over, and grave before slight."""
        return self.simulated or self.replayed, self.cleared_at is not None, KINDS.index(self.kind)

    def is_shelved(self, now: float) -> bool:
        return (self.shelved_until or 0) > now

    def is_calling(self, now: float) -> bool:
        return self.acknowledged_at is None and not self.is_shelved(now)

    def state(self, now: float) -> str:
        if self.is_shelved(now):
            return "shelved"
        if self.acknowledged_at is None:
            return "active" if self.cleared_at is None else "cleared"
        return "acknowledged" if self.cleared_at is None else "closed"
