"""An asset's blocks on their way through its watcher and its rules."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from faultlens.core.assets import Asset
from faultlens.core.errors import InputError, naming
from faultlens.core.events import Event
from faultlens.core.manifest import Model
from faultlens.core.stream import Block, Piece, Stream
from faultlens.jobs.critics import critic_for
from faultlens.jobs.monitor.keeper import Finding
from faultlens.jobs.monitor.viewing import Viewing
from faultlens.monitoring.ledger import Ledger
from faultlens.monitoring.persistence import Persistence
from faultlens.monitoring.readings import Reading
from faultlens.monitoring.rules import Rules
from faultlens.monitoring.trend import Trend
from faultlens.monitoring.watcher import Watcher
from faultlens.store.live_view import remove_views
from faultlens.vibration.judge import Judge


class Line:
    """For one kind of stream, and one revision of the asset."""

    def __init__(
        self,
        first: Block,
        asset: Asset,
        judged_by: tuple[Model, Judge] | None,
        ledger: Ledger,
        memory: str,
    ) -> None:
        self.stream, self._asset = first.stream, asset
        self.misfit, critic = "", None
        try:
            with naming(first.piece.name):
                critic = critic_for(judged_by[1], first.stream) if judged_by else None
        except InputError as error:  # bursts are still caught
            self.misfit = str(error)
        with naming(first.piece.name):
            self._watcher = Watcher(
                first.stream,
                asset.machine,
                critic,
                "file" if asset.machine.feed.kind == "replay" else None,
            )
        self._rules = Rules(self._watcher, asset.machine, ledger)
        self._trend = Trend(critic.threshold if critic else 0.0)
        self._viewing: Viewing | None = None
        self._model = judged_by[0] if judged_by else None
        self._recall(memory)
        self._last = first
        self.is_stopped = False

    def show_in(self, folder: Path, other_view: str) -> None:
        with suppress(OSError):  # a full disk costs the plots, and nothing else
            remove_views(folder, self._asset.id, but=other_view)
            self._viewing = Viewing(folder, self._asset.id, self._watcher, self._rules, self._model)

    @property
    def _persistent(self) -> dict[str, Persistence]:
        """Snapshots come too seldom for a restart to forget the latest."""
        rules, episodes = self._rules, self._watcher.episodes
        states = {
            "dead": rules.dead,
            "clipped": rules.clipped,
            "loud": rules.loud,
            "severe": rules.severe,
        }
        states |= {f"model {self._asset.model_id}": episodes.unusual} if episodes else {}
        return states if self._asset.machine.feed.kind == "folder" else {}

    @property
    def _subject(self) -> str:
        return f"{self._asset.machine.feed.identity} {len(self.stream.channels)} {self.stream.unit}"

    def memory(self) -> str:
        recent = {name: state.as_text() for name, state in self._persistent.items()}
        return json.dumps(
            {
                "of": self._subject,
                "usual_db": self._watcher.running.usual_db.tolist(),
                "recent": recent,
            }
        )

    def _recall(self, text: str) -> None:
        if (memory := json.loads(text or "{}")).get("of") == self._subject:
            self._watcher.running.recall(memory["usual_db"])
            for name, state in self._persistent.items():
                state.recall(memory["recent"].get(name, ""))

    @property
    def is_holding(self) -> bool:
        return self._watcher.is_holding

    def suits(self, stream: Stream) -> bool:
        """A file that is too short for the model must not set it aside for those that follow."""
        is_longer = (stream.record_samples or 0) > 2 * (self.stream.record_samples or 0)
        is_first_fit = bool(self.misfit) and stream.record_samples != self.stream.record_samples
        return self.stream.is_like(stream) and not (is_longer or is_first_fit)

    @property
    def view_name(self) -> str:
        return self._viewing.view.path.name if self._viewing else ""

    @property
    def place(self) -> Piece:
        last = self._last
        end_s = last.start_s_of(last.stop)
        return replace(last.piece, done=self._watcher.done, end_s=end_s, is_whole=last.ends_piece)

    def take(self, block: Block, rival: "Line | None") -> Iterator[Finding]:
        """What holds for a rival's files is not over because it does not hold for these."""
        self._last, self._rules.rival = block, rival._rules if rival else None
        yield from self._rules.on_block(block)
        if self._viewing:
            self._viewing.on_block(block, self._watcher.rpm_of(block))
        yield from self._weighed(self._watcher.take(block))
        if block.ends_piece:
            yield from self.pause()

    def finish(self) -> Iterator[Finding]:
        yield from self._weighed(self._watcher.finish())
        yield from self.pause()

    def pause(self) -> Iterator[Finding]:
        yield from filter(None, [self._trend.close()])

    def _weighed(self, found: Iterator[Event | Reading]) -> Iterator[Finding]:
        for each in found:
            if isinstance(each, Event):
                model_id = self._asset.model_id if each.status else None
                feed = self._asset.machine.feed
                yield replace(
                    each, model_id=model_id, replayed=feed.is_replay, file=feed.path_of(each.file)
                )
                yield from self._rules.on_event(each)
                if self._viewing:
                    self._viewing.on_event(each)
            else:
                self.is_stopped = each.is_stopped
                yield from self._rules.on_reading(each)
                yield from filter(None, [self._trend.add(each)])
                if self._viewing:
                    self._viewing.on_reading(each)
