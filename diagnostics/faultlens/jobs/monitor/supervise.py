"""The monitor job. The workspace says which assets are wanted, and a lock says who has each."""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from faultlens.core.alarms import Alarm
from faultlens.core.context import Context
from faultlens.core.errors import AssetIsTaken, Cancelled, InputError
from faultlens.jobs.monitor.news import Advanced, Skipped, Stored
from faultlens.jobs.workspace.assets import AssetSpec, start_asset
from faultlens.store.workspace import assets
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.turns import turn_at

_LOOK_S, _WAIT_S = 0.25, 0.1
_MOST_FAILURES_KEPT = 100


@dataclass(frozen=True)
class MonitorSpec:
    workspace: Path
    asset_id: int | None = None  # by default every asset that is wanted, now or later
    until_idle: bool = False  # end when the source has no more, and draw nothing
    linger_s: float | None = None  # end once there has been nothing to monitor for this long
    again: bool = False  # read the one asset's source from its start
    who: str = ""


@dataclass
class Tally:
    seconds: float = 0.0
    events: int = 0
    alarms: set[int] = field(default_factory=set)
    failures: list[str] = field(default_factory=list)


class _Attendants:
    def __init__(self, spec: MonitorSpec, context: Context) -> None:
        self._spec, self._context = spec, context
        self._news: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._threads: dict[int, threading.Thread] = {}
        self._error: Exception | None = None
        self.tally = Tally()

    @property
    def busy(self) -> set[int]:
        return {asset_id for asset_id, thread in self._threads.items() if thread.is_alive()}

    def start(self, asset_id: int) -> None:
        self._threads[asset_id] = threading.Thread(
            target=self._attend, args=(asset_id,), daemon=True
        )
        self._threads[asset_id].start()

    def _attend(self, asset_id: int) -> None:
        spec = self._spec
        try:
            with Workspace(spec.workspace) as workspace:
                name = assets.asset_with(workspace, asset_id).name
                with turn_at(spec.workspace, asset_id, name):
                    from faultlens.jobs.monitor.session import Session  # scipy is slow to import

                    before = assets.asset_with(workspace, asset_id)
                    stays = (
                        spec.until_idle
                        and before.is_wanted
                        and before.machine.feed.kind == "folder"
                    )
                    if spec.asset_id:  # only now, so that no other monitor takes it first
                        start_asset(
                            AssetSpec(spec.workspace, asset_id, spec.who, spec.again), Context()
                        )
                    if (asset := assets.asset_with(workspace, asset_id)).is_wanted:
                        context = Context(self._news.put, self._stop.is_set)
                        Session(workspace, asset, spec.until_idle, context).run(stays)
        except Exception as error:  # noqa: BLE001 (it is raised again on the job's own thread)
            self._news.put(error)

    def relay(self, wait_s: float) -> None:
        until = time.monotonic() + wait_s
        while True:
            try:
                news = self._news.get(timeout=max(0, until - time.monotonic()))
            except queue.Empty:
                return
            self._on_news(news)
            if time.monotonic() > until + wait_s > until:
                return

    def _on_news(self, news: object) -> None:
        tally = self.tally
        if isinstance(news, Advanced):
            tally.seconds += news.seconds
        elif isinstance(news, Skipped):
            tally.failures = [*tally.failures, news.message][:_MOST_FAILURES_KEPT]
        elif isinstance(news, Exception):
            if self._spec.asset_id or not isinstance(news, InputError):
                self._error = news
            elif not isinstance(news, AssetIsTaken):
                self._context.notice(str(news))
        else:
            tally.events += isinstance(news, Stored)
            if isinstance(news, Alarm) and news.cleared_at is None:
                tally.alarms.add(news.id)
            self._context.emit(news)

    def check(self) -> None:
        if error := self._error:
            self._error = None
            raise error

    def end(self) -> None:
        self._stop.set()
        for thread in self._threads.values():
            thread.join()
        self.relay(0)
        self.check()


def _supervise(spec: MonitorSpec, attendants: _Attendants, check: Callable[[], None]) -> None:
    needed_at = time.monotonic()
    with Workspace(spec.workspace) as workspace:
        while time.monotonic() - needed_at <= (spec.linger_s or float("inf")):
            check()
            wanted = {asset.id for asset in assets.all_assets(workspace) if asset.is_wanted}
            for asset_id in wanted - attendants.busy:
                attendants.start(asset_id)
            attendants.relay(_LOOK_S)
            attendants.check()
            needed_at = time.monotonic() if attendants.busy else needed_at


def monitor(spec: MonitorSpec, context: Context) -> Tally:
    """Emits each `Stored` event, and each `Alarm` as it is raised or cleared.

    Being asked to stop is its ordinary end.
    """
    attendants = _Attendants(spec, context)
    try:
        if spec.asset_id is None:
            _supervise(spec, attendants, context.check)
        else:
            attendants.start(spec.asset_id)
            while attendants.busy:
                context.check()
                attendants.relay(_WAIT_S)
    except (Cancelled, KeyboardInterrupt):
        if spec.until_idle:
            raise
    finally:
        attendants.end()
    return attendants.tally
