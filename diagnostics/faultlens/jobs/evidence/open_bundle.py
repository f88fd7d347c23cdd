"""Opening another workstation's bundle as an asset to review."""

import json
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.events import Event
from faultlens.core.text import tr
from faultlens.jobs.evidence.checksums import checksums_setting
from faultlens.store.bundle_file import Bundle, PackedEvent, opened_bundle
from faultlens.store.workspace import assets, events, journal, labels, versions
from faultlens.store.workspace.database import Workspace


@dataclass(frozen=True)
class OpenBundleSpec:
    workspace: Path
    file: Path
    who: str = ""


def _event(packed: PackedEvent, model_ids: dict[int | None, int]) -> Event:
    own = packed.model_dump(exclude={"number", "model_version", "waveform"})
    return Event(**own, replayed=True, model_id=model_ids.get(packed.model_version))


def _unpack(bundle: Bundle, workspace: Workspace, context: Context) -> int:
    contents = bundle.contents
    name = tr("{asset} (bundle)", asset=" ".join(contents.asset.split())[:200])
    asset_id = assets.add_sourceless(workspace, "bundle", name)
    model_ids: dict[int | None, int] = {}
    for model in contents.models:
        model_ids[model.version] = versions.add_model(
            workspace,
            asset_id,
            model.name,
            bundle.model(model),
            version=model.version,
            was_used=True,
            root_id=model_ids.get(model.root),
            against=model.against,
            change=model.change.model_dump_json() if model.change else None,
        )
        if model.in_use:
            assets.use_model(workspace, asset_id, model_ids[model.version])
    ids = {}
    for number, packed in enumerate(contents.events):
        context.progress(number / len(contents.events), tr("Unpacking"))
        ids[packed.number] = events.add_event(workspace, asset_id, _event(packed, model_ids))
        if capture := bundle.capture(packed):
            events.add_waveform(workspace, ids[packed.number], capture, 1)
    for own in contents.decisions:
        labels.add_decision(
            workspace, asset_id, own.who, own.kind, own.text, (ids[n] for n in own.events), own.time
        )
    workspace.insert(
        "settings", {"name": checksums_setting(asset_id), "value": json.dumps(contents.checksums)}
    )
    return asset_id


def open_bundle(spec: OpenBundleSpec, context: Context) -> int:
    """Returns its asset. Opening it again adds nothing."""
    with (
        opened_bundle(spec.file) as bundle,
        Workspace(spec.workspace, create=True) as workspace,
        workspace.transaction(),
    ):
        name = f"bundle {bundle.contents.identity}"
        if asset_id := workspace.setting(name):
            workspace.update("assets", asset_id, is_retired=False)
            return int(asset_id)
        asset_id = _unpack(bundle, workspace, context)
        workspace.insert("settings", {"name": name, "value": asset_id})
        journal.note(workspace, spec.who, "imported", asset_id, spec.file.name)
        return asset_id
