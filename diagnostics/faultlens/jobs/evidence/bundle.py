"""Packing events for another workstation, and opening them there as an asset to review."""

import json
import uuid
import zipfile
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.assets import Machine
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.events import Capture, Event, StoredEvent
from faultlens.core.file_names import short_name_of
from faultlens.core.limits import MAX_BUNDLE_BYTES
from faultlens.core.output import replacing, unused_name
from faultlens.core.site_time import shown
from faultlens.core.text import tr
from faultlens.jobs.evidence.checksums import checksums_for, checksums_setting
from faultlens.jobs.evidence.selection import EvidenceSpec, Selected, most_telling, selected
from faultlens.reports import alarm_wording
from faultlens.store.bundle_file import CONTENTS, Bundle, Contents, PackedEvent, opened_bundle
from faultlens.store.workspace import assets, events, journal, labels, versions
from faultlens.store.workspace.database import Workspace

_MOST_WAVEFORM_BYTES = MAX_BUNDLE_BYTES // 4


@dataclass(frozen=True)
class OpenBundleSpec:
    workspace: Path
    file: Path
    who: str = ""


def _packed(
    workspace: Workspace,
    stored: StoredEvent,
    waveform: dict[str, object] | None,
    names: dict[str, str],
) -> dict[str, object]:
    own = {"number": stored.id, "model_version": stored.model_version, "waveform": waveform}
    return (
        vars(stored.event)
        | own
        | {
            "file": names[stored.event.file],
            "likeness": events.likeness_of(workspace, stored.id),
        }
    )


def _decisions(workspace: Workspace, found: Selected) -> list[dict[str, object]]:
    """Alarms travel as notes, since they are not for the other workstation to answer."""
    ids, zone = {own.id for own in found.events}, workspace.zone
    packed: list[dict[str, object]] = []
    for alarm in found.alarms:
        words = tr(
            "{where}, since {time}.",
            where=alarm_wording.where(alarm),
            time=shown(alarm.since, zone),
        )
        own = [stored.id for stored in found.events if stored.alarm_id == alarm.id]
        packed.append(
            {
                "time": alarm.since,
                "who": tr("Alarm"),
                "kind": "note",
                "text": f"{alarm_wording.what(alarm)}. {words}",
                "events": own,
            }
        )
    for decision in labels.decisions(workspace, found.asset.id).values():
        packed.append(
            vars(decision)
            | {"events": sorted(ids.intersection(labels.events_under(workspace, decision)))}
        )
    return [each for each in packed if each["events"]]


def _about(capture: Capture) -> dict[str, object]:
    return vars(capture) | {"shape": capture.samples.shape, "samples": None}


def write_bundle(spec: EvidenceSpec, context: Context) -> Path:
    with Workspace(spec.workspace) as workspace, workspace.transaction(writes=False):
        if not (found := selected(workspace, spec)).events:
            raise InputError(tr("There is no event to pack."))
        sums = checksums_for(
            workspace, found.asset, (own.event.file for own in found.events), context.part(0, 0.4)
        )
        names = short_name_of([*sums, *(own.event.file for own in found.events)])
        used = {found.asset.model_id, *(own.event.model_id for own in found.events)}
        known = {own.id: own for own in versions.versions_of(workspace, found.asset.id)[::-1]}
        used |= {known[own].root_id for own in used if own}
        models = [own for own in known.values() if own.id in used]
        with replacing(spec.out) as draft, zipfile.ZipFile(draft, "w") as archive:
            room, waveforms = _MOST_WAVEFORM_BYTES, {}
            for number, stored in enumerate(telling := most_telling(found.events)):
                context.progress(0.4 + 0.6 * number / len(telling), tr("Packing the waveforms"))
                capture = events.capture_of(workspace, stored.id)
                assert capture
                if (room := room - capture.samples.nbytes) < 0:
                    context.notice(
                        tr(
                            "It holds every event, and the {count:,} most telling waveforms.",
                            count=number,
                        )
                    )
                    break
                archive.writestr(f"waveforms/{stored.id}", capture.samples.tobytes())
                waveforms[stored.id] = _about(capture)
            for version in models:
                archive.writestr(
                    f"models/{version.number}", versions.file_of(workspace, version.id)
                )
            contents = {
                "identity": uuid.uuid4().hex,
                "asset": found.asset.name,
                "events": [
                    _packed(workspace, own, waveforms.get(own.id), names) for own in found.events
                ],
                "decisions": _decisions(workspace, found),
                "models": [
                    {
                        "version": v.number,
                        "name": v.name,
                        "root": known[v.root_id].number if v.root_id else None,
                        "against": v.against,
                        "change": v.change,
                        "in_use": v.id == found.asset.model_id,
                    }
                    for v in models
                ],
                "checksums": {names[file]: digest for file, digest in sums.items()},
            }
            archive.writestr(
                CONTENTS,
                json.dumps(Contents.model_validate(contents).model_dump()),
                zipfile.ZIP_DEFLATED,
            )
    return spec.out


def _event(packed: PackedEvent, model_ids: dict[int | None, int]) -> Event:
    own = packed.model_dump(exclude={"number", "model_version", "waveform"})
    return Event(**own, replayed=True, model_id=model_ids.get(packed.model_version))


def _unpack(bundle: Bundle, workspace: Workspace, context: Context) -> int:
    contents, taken = bundle.contents, (asset.name for asset in assets.all_assets(workspace))
    name = unused_name(tr("{asset} (bundle)", asset=" ".join(contents.asset.split())[:200]), taken)
    asset_id = workspace.insert(
        "assets", {"kind": "bundle", "name": name, "settings": Machine().model_dump_json()}
    )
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
