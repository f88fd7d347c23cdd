"""A scan's unknown events join the queue, under an asset that stands for its model."""

import hashlib
from dataclasses import replace
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.events import Event
from faultlens.core.text import tr
from faultlens.store.workspace import assets, events, retention, versions
from faultlens.store.workspace.database import Workspace

_KEYS = "SELECT file, kind, file_start_s, peak FROM events WHERE asset_id = ?"


def _key(event: Event) -> tuple[object, ...]:
    """So that scanning a file again adds none of its events twice."""
    return event.file, event.kind, event.file_start_s, event.peak


class ScanKeeper:
    """It touches the workspace only once there is something to keep."""

    def __init__(self, folder: Path, model: Path) -> None:
        self._folder, self._model = folder, model
        self._workspace: Workspace | None = None
        self.has_failed = False

    def close(self) -> None:
        if self._workspace:
            self._workspace.close()

    def _asset_and_model(self, workspace: Workspace) -> tuple[int, int]:
        with naming(self._model):
            content = self._model.read_bytes()
        query = """SELECT asset_id, models.id FROM models JOIN assets ON assets.id = asset_id
            WHERE kind = 'scans' AND NOT is_retired AND sha256 = ?"""
        if rows := workspace.rows(query, hashlib.sha256(content).hexdigest()):
            return rows[0][0], rows[0][1]
        name = tr("Scans with {model}", model=self._model.stem)
        asset_id = assets.add_sourceless(workspace, "scans", name)
        model_id = versions.add_model(workspace, asset_id, self._model.stem, content)
        assets.use_model(workspace, asset_id, model_id)
        return asset_id, model_id

    def keep(self, event: Event, context: Context) -> None:
        """A workspace that cannot be written costs the scan nothing."""
        try:
            if event.status == "unknown" and not self.has_failed:
                self._store(replace(event, file=str(Path(event.file).absolute()), replayed=True))
        except InputError as error:
            self.has_failed = True
            context.notice(tr("{cause} Unknown events are not kept for review.", cause=error))

    def _store(self, event: Event) -> None:
        if not (workspace := self._workspace):
            workspace = self._workspace = Workspace(self._folder, create=True)
            with workspace.transaction():
                self._asset_id, self._model_id = self._asset_and_model(workspace)
            self._kept = set(map(tuple, workspace.each(_KEYS, self._asset_id)))
        if _key(event) not in self._kept and event.capture:
            with workspace.transaction():
                event_id = events.add_event(
                    workspace, self._asset_id, replace(event, model_id=self._model_id)
                )
                events.add_waveform(workspace, event_id, event.capture, 1)
            retention.make_room(workspace)
