"""Packing events for another workstation."""

import json
import uuid
import zipfile
from collections import defaultdict
from pathlib import Path

from faultlens.core.assets import Asset
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.events import StoredEvent
from faultlens.core.file_names import short_name_of
from faultlens.core.limits import MAX_BUNDLE_BYTES
from faultlens.core.output import replacing
from faultlens.core.site_time import shown
from faultlens.core.text import sentence, tr
from faultlens.jobs.evidence.checksums import checksums_for
from faultlens.jobs.evidence.selection import EvidenceSpec, Selected
from faultlens.reports import alarm_wording
from faultlens.store.bundle_file import CONTENTS, Contents
from faultlens.store.workspace import events, versions
from faultlens.store.workspace.database import Workspace

_MOST_WAVEFORM_BYTES = MAX_BUNDLE_BYTES // 4
_MOST_EVENTS = 200_000  # both workstations hold them all in memory

Fields = dict[str, object]


def _decisions(workspace: Workspace, found: Selected, stored: list[StoredEvent]) -> list[Fields]:
    """Alarms travel as notes, since they are not for the other workstation to answer."""
    under, zone = defaultdict(list), workspace.zone
    for own in stored:
        under[own.alarm_id].append(own.id)
    packed: list[Fields] = []
    for alarm in (alarm for alarm in found.alarms() if alarm.id in under):
        where, since = alarm_wording.where(alarm), shown(alarm.since, zone)
        words = tr("{where}, since {time}.", where=where, time=since)
        note = {"kind": "note", "text": f"{sentence(alarm_wording.what(alarm))} {words}"}
        packed.append({"time": alarm.since, "who": tr("Alarm"), "events": under[alarm.id]} | note)
    return packed + [vars(decision) | {"events": ids} for decision, ids in found.decisions()]


def _pack_waveforms(
    workspace: Workspace, found: Selected, archive: zipfile.ZipFile, context: Context
) -> dict[int, Fields]:
    room, waveforms = _MOST_WAVEFORM_BYTES, dict[int, Fields]()
    for number, event_id in enumerate(telling := found.most_telling()):
        context.progress(number / len(telling), tr("Packing the waveforms"))
        capture = events.capture_of(workspace, event_id)
        assert capture
        if (room := room - capture.samples.nbytes) < 0:
            context.notice(
                tr("It holds every event, and the {count:,} most telling waveforms.", count=number)
            )
            break
        archive.writestr(f"waveforms/{event_id}", capture.samples.tobytes())
        waveforms[event_id] = vars(capture) | {"shape": capture.samples.shape, "samples": None}
    return waveforms


def _pack_models(
    workspace: Workspace, asset: Asset, stored: list[StoredEvent], archive: zipfile.ZipFile
) -> list[Fields]:
    """Those that judged the events, the one in use, and what they were taught from."""
    used = {asset.model_id, *(own.event.model_id for own in stored)}
    known = {own.id: own for own in versions.versions_of(workspace, asset.id)[::-1]}
    used |= {known[own].root_id for own in used if own}
    packed: list[Fields] = []
    for own in (own for own in known.values() if own.id in used):
        archive.writestr(f"models/{own.number}", versions.file_of(workspace, own.id))
        packed.append(
            {
                "version": own.number,
                "name": own.name,
                "root": known[own.root_id].number if own.root_id else None,
                "against": own.against,
                "change": own.change,
                "in_use": own.id == asset.model_id,
            }
        )
    return packed


def _packed(
    workspace: Workspace, stored: StoredEvent, file: str, waveform: Fields | None
) -> Fields:
    about = {"number": stored.id, "model_version": stored.model_version, "waveform": waveform}
    return (
        vars(stored.event)
        | about
        | {"file": file, "likeness": events.likeness_of(workspace, stored.id)}
    )


def write_bundle(spec: EvidenceSpec, context: Context) -> Path:
    with Workspace(spec.workspace) as workspace, workspace.transaction(writes=False):
        if not (found := Selected(workspace, spec)).count:
            raise InputError(tr("There is no event to pack."))
        if found.count > _MOST_EVENTS:
            words = tr(
                "A bundle holds up to {limit:,} events, and these are {count:,}. Choose a shorter "
                "period, or make a backup.",
                limit=_MOST_EVENTS,
                count=found.count,
            )
            raise InputError(words)
        files, stored = found.files(), list(found.events())
        sums = checksums_for(workspace, found.asset, files, context.part(0, 0.4))
        names = short_name_of([*sums, *files])
        with replacing(spec.out) as draft, zipfile.ZipFile(draft, "w") as archive:
            waveforms = _pack_waveforms(workspace, found, archive, context.part(0.4, 1))
            contents = {
                "identity": uuid.uuid4().hex,
                "asset": found.asset.name,
                "events": [
                    _packed(workspace, own, names[own.event.file], waveforms.get(own.id))
                    for own in stored
                ],
                "decisions": _decisions(workspace, found, stored),
                "models": _pack_models(workspace, found.asset, stored, archive),
                "checksums": {names[file]: digest for file, digest in sums.items()},
            }
            text = json.dumps(Contents.model_validate(contents).model_dump())
            archive.writestr(CONTENTS, text, zipfile.ZIP_DEFLATED)
    return spec.out
