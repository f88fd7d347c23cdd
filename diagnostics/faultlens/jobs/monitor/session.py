"""Monitoring one asset, until its source ends or it is told to stop."""

import secrets
import time
from contextlib import ExitStack, closing
from dataclasses import replace

from faultlens.core.assets import Asset
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.events import TrendPoint
from faultlens.core.log import LOG
from faultlens.core.manifest import Model
from faultlens.core.stream import Block, Trouble
from faultlens.core.text import tr
from faultlens.jobs.models import judge_of
from faultlens.jobs.monitor.feed_watch import FeedWatch
from faultlens.jobs.monitor.feeds import open_feed
from faultlens.jobs.monitor.keeper import Keeper
from faultlens.jobs.monitor.line import Line
from faultlens.jobs.monitor.misfits import Misfits, has_gone
from faultlens.jobs.monitor.news import Advanced, Skipped
from faultlens.monitoring.ledger import Ledger
from faultlens.store.workspace import alarms, assets, versions
from faultlens.store.workspace.assets import State
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.turns import live_folder
from faultlens.vibration.judge import Judge
from faultlens.vibration.methods import on_one_thread

_BEAT_S, _LOOK_S, _IDLE_S, _RETRY_S = 1.0, 0.25, 0.025, 3.0
_HELD_S = 2.0  # the longest that a burst waits for the rest of its samples


class Session:
    def __init__(
        self, workspace: Workspace, asset: Asset, until_idle: bool, context: Context
    ) -> None:
        self._workspace, self._asset, self._context = workspace, asset, context
        self._until_idle = until_idle
        self._keeper = Keeper(workspace, asset, context)
        raised = alarms.active_alarms(workspace, asset.id)
        self._ledger = Ledger(alarm.group for alarm in raised)
        self._feed_watch, self._misfits = FeedWatch(self._ledger), Misfits(self._ledger, raised)
        self._line: Line | None = None
        self._other: Line | None = None  # a folder may hold files of two kinds in turn
        self._judged_by: tuple[Model, Judge] | None = None
        self._threads = ExitStack()
        last = assets.states(workspace).get(asset.id, State())
        self._state = replace(last, state="starting", detail="", view="")
        self._at_s = self._other_s = self._keeper.past.end_s
        self._committed_at = self._looked_at = self._fresh_s = 0.0

    def run(self, stays_wanted: bool) -> None:
        state, detail = "off", ""
        try:
            with self._threads:
                self._commit()
                while self._is_wanted():
                    if self._read_on():
                        state = "ended"
                        break
        except InputError as error:
            state, detail = "failed", str(error)
            raise
        finally:
            self._remember()
            self._keeper.commit(
                replace(self._state, state=state, detail=detail, beat_at=0.0), is_last=True
            )
            self._context.emit(Advanced(self._fresh_s))
            if (state != "off" or self._until_idle) and not stays_wanted:
                self._workspace.update("assets", self._asset.id, is_wanted=False)

    def _is_wanted(self) -> bool:
        return self._asset.is_wanted and not self._context.is_cancelled()

    def _read_on(self) -> bool:
        """Whether the source has ended. A live one's failure is an alarm, and is retried."""
        try:
            return self._read()
        except Exception as error:
            if self._until_idle or self._asset.machine.feed.kind == "replay":
                raise
            detail = str(error)
            if not isinstance(error, InputError):
                LOG.exception("monitoring failed")
                detail = tr("FaultLens met a fault of its own: {error!r}", error=error)
        self._drop_lines()
        retry_at = time.monotonic() + _RETRY_S
        while self._is_wanted() and time.monotonic() < retry_at:
            self._on_silence(Trouble("down", detail))
            self._between_blocks()
        return False

    def _client_id(self) -> str:
        """The same after a restart, and another for each asset."""
        name = f"client_id {self._asset.id}"
        if not (known := self._workspace.setting(name)):
            known = f"faultlens{secrets.token_hex(7)}"
            self._workspace.insert("settings", {"name": name, "value": known})
        return str(known)

    def _read(self) -> bool:
        self._load_model()
        settings, keeper = self._asset.machine.feed, self._keeper
        keeper.source = settings.identity
        feed = open_feed(
            settings, keeper.past, self._workspace.zone, self._until_idle, self._client_id
        )
        if settings.kind not in ("folder", "mqtt"):  # what could not be read was another source's
            self._on_reading_trouble(Trouble("mended"))
        with closing(feed):
            for item in feed:
                if isinstance(item, Block):
                    self._on_block(item)
                elif item and item.kind != "down":
                    self._on_reading_trouble(item)
                else:
                    self._on_silence(item)
                self._between_blocks()
                if not self._is_wanted() or self._asset.machine.feed != settings:
                    self._leave(settings.kind)
                    return False
        self._finish_line()
        return True

    def _leave(self, kind: str) -> None:
        """A burst that is half captured is left for next time, if the source can be read again."""
        if self._line and kind != "mqtt":
            self._keeper.waiting += self._line.pause()
        else:
            self._finish_line()
        self._drop_lines()
        self._commit()

    def _remember(self) -> None:
        if self._line and not self._line.misfit:
            self._state = replace(self._state, memory=self._line.memory())

    def _drop_lines(self) -> None:
        self._remember()
        self._line = self._other = None

    def _load_model(self) -> None:
        self._drop_lines()
        self._threads.close()
        self._judged_by = None
        if self._asset.model_id is not None:
            name, model = versions.model_with(self._workspace, self._asset.model_id)
            self._judged_by = model, judge_of(model, name)
        self._threads.enter_context(
            on_one_thread(self._judged_by and self._judged_by[0].manifest.method)
        )

    def _finish_line(self) -> None:
        if self._line:
            self._keeper.waiting += self._line.finish()
            self._keeper.keep_place(self._line.place)

    def _line_for(self, block: Block) -> Line:
        if self._line and self._line.suits(block.stream):
            return self._line
        self._finish_line()
        self._remember()
        if not ((line := self._other) and line.suits(block.stream)):
            line = Line(block, self._asset, self._judged_by, self._ledger, self._state.memory)
            if line.misfit and self._asset.machine.feed.kind == "replay":
                raise InputError(line.misfit)
            if line.misfit:
                self._context.emit(Skipped(line.misfit))
            if not self._until_idle:
                line.show_in(
                    live_folder(self._workspace.folder), self._line.view_name if self._line else ""
                )
        self._line, self._other, self._committed_at = line, self._line, 0.0
        self._other_s = self._at_s
        return line

    def _on_block(self, block: Block) -> None:
        keeper, line, asset = self._keeper, self._line_for(block), self._asset
        rival = None if has_gone(self._other_s, block, asset) else self._other
        is_replay = asset.machine.feed.is_replay
        keeper.origin = replace(keeper.origin, simulated=block.stream.simulated, replayed=is_replay)
        keeper.waiting += self._feed_watch.on_data()
        keeper.waiting += self._misfits.on_block(block, line.misfit, asset)
        keeper.waiting += line.take(block, rival)
        keeper.keep_place(line.place)
        self._at_s = block.start_s_of(block.stop)
        self._fresh_s += (
            max(0, block.stop - max(block.start, block.piece.done)) / block.stream.sample_rate_hz
        )
        state = "catching_up" if block.is_backlog else "stopped" if line.is_stopped else "watching"
        self._state = replace(
            self._state,
            state=state,
            detail="",
            data_at=block.time_of(block.stop),
            view=line.view_name,
            unit=block.stream.unit,
            simulated=block.stream.simulated,
        )

    def _on_reading_trouble(self, trouble: Trouble) -> None:
        self._keeper.waiting += self._feed_watch.on_reading_trouble(trouble, self._at_s)
        if trouble.kind == "unreadable":
            self._context.emit(Skipped(trouble.detail))

    def _on_silence(self, trouble: Trouble | None) -> None:
        watch, had_problem = self._feed_watch, self._feed_watch.problem
        self._keeper.waiting += watch.on_silence(trouble, self._asset.machine, self._at_s)
        is_holding = self._line and self._line.is_holding and watch.silent_s > _HELD_S
        if is_holding or (watch.problem and not had_problem):
            self._finish_line()
        if watch.problem or self._state.state in ("starting", "catching_up", had_problem):
            self._state = replace(
                self._state, state=watch.problem or "waiting", detail=watch.detail
            )
        time.sleep(_IDLE_S * (self._asset.machine.feed.kind != "mqtt" or trouble is not None))

    def _commit(self) -> None:
        self._committed_at = time.monotonic()
        self._remember()
        self._keeper.commit(replace(self._state, beat_at=time.time()))
        self._context.emit(Advanced(self._fresh_s))
        self._fresh_s = 0.0

    def _between_blocks(self) -> None:
        now, feed = time.monotonic(), self._asset.machine.feed
        has_news = any(not isinstance(each, TrendPoint) for each in self._keeper.waiting)
        is_hurried = self._until_idle or not feed.speed or self._state.state == "catching_up"
        if now - self._committed_at > (_LOOK_S / 4 * is_hurried if has_news else _BEAT_S):
            self._commit()
        if now - self._looked_at > _LOOK_S:
            self._looked_at, before = now, self._asset
            self._asset = assets.asset_with(self._workspace, before.id)
            if self._asset.revision != before.revision and self._asset.machine.feed == feed:
                self._finish_line()
                self._load_model()
