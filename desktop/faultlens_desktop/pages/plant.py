"""The workspace as the pages see it, and the app's own monitor."""

import time
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from faultlens.core.alarms import Alarm
from faultlens.core.text import tr
from faultlens.jobs.monitor.supervise import MonitorSpec, monitor
from faultlens.jobs.workspace.board import Board, Watched, follow_board
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.bridge.lane import Lane

_ABANDONED_S = 3.0  # without a word from any monitor
_START_S, _LINGER_S, _RETRY_S = 20.0, 5.0, 3.0


class Plant(QObject):
    changed = Signal()
    failed = Signal(str)
    noticed = Signal(str)

    def __init__(self, jobs: Jobs, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.folder, self.who = folder, ""
        self.board: Board | None = None
        self.problem = ""  # why the board may be out of date
        self._following, self._monitoring = Lane(jobs, self), Lane(jobs, self)
        self._unanswered_since: dict[int, float] = {}
        self._started_at = -_RETRY_S
        self._retry = QTimer(self, singleShot=True, interval=round(1000 * _RETRY_S))
        self._retry.timeout.connect(self.follow)

    def show_error(self, message: str) -> None:
        self.failed.emit(message)

    def show_notice(self, message: str) -> None:
        self.noticed.emit(message)

    def follow(self) -> None:
        self._following.drop().start(
            follow_board,
            self.folder,
            lambda _: None,
            on_event=self._on_board,
            on_abort=self._on_lost,
            lasting=True,
        )

    def let_go(self) -> None:
        """For a restore, which replaces all that was known."""
        self._retry.stop()
        self._following.drop()
        self.board = None
        self.changed.emit()

    def _on_lost(self) -> None:
        self.problem = tr("The workspace cannot be read, so alarms cannot be shown.")
        self._retry.start()
        self.changed.emit()

    def _on_board(self, board: Board) -> None:
        self.board, self.problem, now, clock = board, "", time.monotonic(), time.time()
        wanted = (own for own in board.assets if own.asset.is_wanted)
        self._unanswered_since = {
            own.asset.id: self._unanswered_since.get(own.asset.id, now)
            for own in wanted
            if abs(clock - own.state.beat_at) > _ABANDONED_S
        }
        if (
            self._unanswered_since
            and not self._monitoring.busy
            and now - self._started_at > _RETRY_S
        ):
            self._started_at, spec = now, MonitorSpec(self.folder, linger_s=_LINGER_S)
            self._monitoring.start(monitor, spec, lambda _: None, in_child=True, lasting=True)
        self.changed.emit()

    @property
    def assets(self) -> tuple[Watched, ...]:
        return self.board.assets if self.board else ()

    def status_of(self, watched: Watched) -> str:
        status, now = watched.status(time.time()), time.monotonic()
        is_early = now - self._unanswered_since.get(watched.asset.id, now) < _START_S
        return "starting" if status == "unattended" and is_early else status

    @property
    def calling(self) -> list[Alarm]:
        """Those that want an operator, the gravest first."""
        alarms = (a for a in (self.board.alarms if self.board else ()) if a.is_calling(time.time()))
        return sorted(alarms, key=lambda alarm: alarm.urgency)
