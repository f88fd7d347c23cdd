"""Acknowledging, shelving and inhibiting."""

import time
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.site_time import in_iso
from faultlens.core.text import tr
from faultlens.store.workspace import alarms, journal
from faultlens.store.workspace.database import Workspace


@dataclass(frozen=True)
class AcknowledgeSpec:
    workspace: Path
    seen: dict[int, int | None]  # each alarm's id, and its calls when the operator saw it
    who: str = ""


@dataclass(frozen=True)
class HushSpec:
    workspace: Path
    id: int  # of the alarm to shelve, or of the asset to inhibit
    seconds: float  # 0 ends it
    reason: str = ""
    who: str = ""
    begins: float | None = None  # of planned work; by default now


def acknowledge(spec: AcknowledgeSpec, context: Context) -> int:
    """How many were. One that has gained a cause since it was seen is not."""
    count, who = 0, journal.name_of(spec.who)
    with Workspace(spec.workspace) as workspace, workspace.transaction():
        for alarm_id, calls in spec.seen.items():
            alarm = alarms.alarm_with(workspace, alarm_id)
            if alarm.acknowledged_at is None and calls in (None, alarm.calls):
                workspace.update(
                    "alarms", alarm_id, acknowledged_at=time.time(), acknowledged_by=who
                )
                journal.note(
                    workspace, who, "acknowledged", alarm.asset_id, f"#{alarm_id} {alarm.kind}"
                )
                count += 1
    return count


def _reason(spec: HushSpec) -> str:
    if spec.seconds and not spec.reason.strip():
        raise InputError(tr("Give a reason, so that the next shift knows why."))
    return spec.reason.strip()


def shelve(spec: HushSpec, context: Context) -> None:
    reason, until = _reason(spec), time.time() + spec.seconds if spec.seconds else None
    with Workspace(spec.workspace) as workspace, workspace.transaction():
        alarm = alarms.alarm_with(workspace, spec.id)
        workspace.update("alarms", spec.id, shelved_until=until, shelved_because=reason)
        detail = f"#{spec.id} {alarm.kind}" + (f", {in_iso(until)}: {reason}" if until else "")
        journal.note(
            workspace, spec.who, "shelved" if until else "unshelved", alarm.asset_id, detail
        )


def inhibit(spec: HushSpec, context: Context) -> None:
    reason, since = _reason(spec), spec.begins or time.time()
    with Workspace(spec.workspace) as workspace, workspace.transaction():
        if spec.seconds:
            until = since + spec.seconds
            workspace.insert(
                "inhibits", {"asset_id": spec.id, "since": since, "until": until, "reason": reason}
            )
            journal.note(
                workspace,
                spec.who,
                "inhibited",
                spec.id,
                f"{in_iso(since)} – {in_iso(until)}: {reason}",
            )
        else:
            workspace.run(
                "UPDATE inhibits SET until = ?2 WHERE asset_id = ?1 AND until > ?2", spec.id, since
            )
            journal.note(workspace, spec.who, "uninhibited", spec.id)
