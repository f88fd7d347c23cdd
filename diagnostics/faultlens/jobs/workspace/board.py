"""A workspace at a glance, kept up to date whoever changes it."""

import time
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo

from faultlens.core.alarms import Alarm
from faultlens.core.assets import Asset
from faultlens.core.context import Context
from faultlens.core.events import StoredEvent
from faultlens.store.live_view import LiveView
from faultlens.store.workspace import alarms, assets, events, journal, versions
from faultlens.store.workspace.alarms import Inhibit
from faultlens.store.workspace.assets import State
from faultlens.store.workspace.database import FILE, Workspace

BLIND = "stale", "down", "failed", "unattended"  # states in which a fault would go unseen
_MOST_PAST = 200
_LOOK_S, _LEAST_APART_S, _MOST_APART_S = 0.02, 0.06, 1.0
_SILENT_S = 8.0  # a monitor that has said nothing for this long is gone, or stuck


@dataclass(frozen=True)
class Watched:
    asset: Asset
    state: State
    model: str
    needs_torch: bool
    inhibit: Inhibit | None
    latest: StoredEvent | None

    def status(self, now: float) -> str:
        """What its monitor says, for as long as that can be believed."""
        is_beating = abs(now - self.state.beat_at) < _SILENT_S
        if self.asset.is_wanted:
            return self.state.state if is_beating else "unattended"
        return self.state.state if self.state.state in ("ended", "failed") else "off"


@dataclass(frozen=True)
class Board:
    zone: ZoneInfo
    used_bytes: int
    cap_bytes: int
    assets: tuple[Watched, ...]
    alarms: tuple[Alarm, ...]  # the open ones, and then some that are closed
    journal: tuple[journal.Entry, ...]


def board_of(workspace: Workspace) -> Board:
    with workspace.transaction(writes=False):
        states = assets.states(workspace)
        watched = [
            Watched(
                asset,
                states.get(asset.id, State()),
                versions.model_title(workspace, asset.model_id),
                versions.method_of(workspace, asset.model_id) in versions.ON_TORCH,
                alarms.inhibit_at(workspace, asset.id, time.time()),
                next(iter(events.latest_events(workspace, asset.id, 0, 1)), None),
            )
            for asset in assets.all_assets(workspace)
        ]
        return Board(
            workspace.zone,
            workspace.used_bytes,
            workspace.cap_bytes,
            tuple(watched),
            (*alarms.open_alarms(workspace), *alarms.closed_alarms(workspace, _MOST_PAST)),
            tuple(journal.entries(workspace, _MOST_PAST)),
        )


def follow_board(folder: Path, context: Context) -> None:
    """Emits a `Board` upon each change, and each second. It waits for a workspace to be made."""
    while not (folder / FILE).exists():
        context.check()
        time.sleep(5 * _LOOK_S)
    with Workspace(folder) as workspace:
        version, shown_at = None, 0.0
        while True:
            context.check()
            latest, began = workspace.value("PRAGMA data_version"), time.monotonic()
            if latest != version or began - shown_at > _MOST_APART_S:
                context.emit(board_of(workspace))
                version, shown_at = latest, time.monotonic()
                time.sleep(max(_LEAST_APART_S - _LOOK_S, min(0.3, 5 * (shown_at - began))))
            time.sleep(_LOOK_S)


def open_view(path: Path, context: Context) -> LiveView | None:
    """None if its monitor has replaced it meanwhile."""
    try:
        return LiveView(path)
    except (OSError, ValueError):
        return None
