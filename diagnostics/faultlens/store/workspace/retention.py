"""Keeping a workspace under its cap."""

import time

from faultlens.store.workspace.database import Workspace, reporting
from faultlens.store.workspace.trends import thin_before

_AIM, _NEAR = (
    0.9,
    0.85,
)  # shares of the cap: at which waveforms go, and which the rest must not pass
_TRENDS_KEPT_WHOLE_S = 30 * 86_400
_AT_A_TIME = 64
_SPARE = """SELECT event_id FROM waveforms INDEXED BY waveforms_by_worth
    WHERE event_id NOT IN (SELECT event_id FROM labels)
        AND NOT EXISTS (SELECT 1 FROM events JOIN alarms ON alarms.id = alarm_id
            WHERE events.id = event_id AND event_id IN (first_event, last_event, largest_event))
    ORDER BY worth, event_id"""


def make_room(workspace: Workspace) -> None:
    """Only waveforms go, and never a labelled one, or an alarm's first, last or largest."""
    aim = _AIM * workspace.cap_bytes
    while workspace.used_bytes > aim:
        with workspace.transaction():  # short, so that other monitors need not wait
            if not (spare := workspace.rows(f"{_SPARE} LIMIT {_AT_A_TIME}")):
                break
            for (event_id,) in spare:
                if workspace.used_bytes > aim:
                    workspace.run("DELETE FROM waveforms WHERE event_id = ?", event_id)
    if (
        workspace.value("PRAGMA page_count") * workspace.value("PRAGMA page_size")
        > workspace.cap_bytes
    ):
        with reporting(workspace.file):  # `execute` would free one page alone
            workspace.connection.executescript("PRAGMA incremental_vacuum")


def is_near_the_cap(workspace: Workspace) -> bool:
    """With what must be kept alone."""
    excess = workspace.used_bytes - _NEAR * workspace.cap_bytes
    for (event_id,) in workspace.each(_SPARE) if excess > 0 else ():
        excess -= workspace.value(
            "SELECT length(samples) FROM waveforms WHERE event_id = ?", event_id
        )
        if excess <= 0:
            break
    return excess > 0


def thin_old_trends(workspace: Workspace) -> None:
    if workspace.used_bytes > _NEAR * workspace.cap_bytes:
        thin_before(workspace, time.time() - _TRENDS_KEPT_WHOLE_S)
