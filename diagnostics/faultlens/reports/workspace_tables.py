"""The tables of events, alarms, trends and actions. Their codes are the same in every language."""

import math
import time
from collections.abc import Iterator
from datetime import tzinfo

from faultlens.core.alarms import Alarm
from faultlens.core.assets import Asset
from faultlens.core.events import Event, StoredEvent, TrendPoint
from faultlens.core.site_time import in_iso
from faultlens.reports.alarm_wording import alarm_message

Row = tuple[object, ...]
_REGION = tuple(f"{axis}_{end}_m" for axis in "xyz" for end in ("from", "to"))
EVENT_COLUMNS = (
    *("start_s", "channel", "status", "label", "kind", "duration_s", "sensor", "confidence"),
    *("novelty", "peak", "unit", "above_db", "character", "arrivals", "delays_ms", *_REGION),
    *("file", "file_start_s", "simulated"),
)
_TIMES = "time_utc", "time_site"
HEADERS = {
    "events": (
        "id",
        "asset",
        *_TIMES,
        *EVENT_COLUMNS,
        "replayed",
        "inhibited",
        "model_version",
        "alarm",
        "has_waveform",
        "decision",
        "decided_label",
        "notes",
    ),
    "alarms": (
        *(
            "id",
            "asset",
            *_TIMES,
            "start_s",
            "channel",
            "kind",
            "message",
            "state",
            "causes",
            "count",
        ),
        *("last_utc", "cleared_utc", "acknowledged_utc", "acknowledged_by", "shelved_until_utc"),
        *("shelved_because", "largest_event", "simulated", "replayed"),
    ),
    "trends": (
        "asset",
        *_TIMES,
        "start_s",
        "channel",
        "rms",
        "peak",
        "velocity_mm_s",
        "unknown_share",
        "stopped",
    ),
    "log": (*_TIMES, "who", "action", "asset", "detail"),
}


def times(moment: float, zone: tzinfo) -> Row:
    return in_iso(moment), in_iso(moment, zone)


def _short(value: float | None) -> float | None:
    return None if value is None or math.isnan(value) else float(f"{value:.6g}")


def event_row(event: Event) -> Row:
    return (
        round(event.start_s, 9),
        event.channel,
        event.status,
        event.label,
        event.kind,
        _short(event.duration_s),
        event.sensor,
        *map(_short, (event.confidence, event.novelty, event.peak)),
        event.unit,
        event.above_db,
        event.character,
        " ".join(str(channel) for channel, _ in event.arrivals),
        " ".join(f"{1000 * delay_s:.5g}" for _, delay_s in event.arrivals),
        *(sum(event.region_m, ()) or (None,) * len(_REGION)),
        event.file,
        round(event.file_start_s, 9),
        int(event.simulated),
    )


def stored_event_row(stored: StoredEvent, zone: tzinfo) -> Row:
    event = stored.event
    rest = int(event.replayed), int(event.inhibited), stored.model_version, stored.alarm_id
    return (
        stored.id,
        stored.asset,
        *times(event.time, zone),
        *event_row(event),
        *rest,
        int(stored.has_waveform),
        stored.decision,
        stored.decided,
        stored.notes,
    )


def alarm_row(alarm: Alarm, zone: tzinfo) -> Row:
    return (
        alarm.id,
        alarm.asset,
        *times(alarm.since, zone),
        round(alarm.start_s, 9),
        alarm.channel,
        alarm.kind,
        alarm_message(alarm, zone),
        alarm.state(time.time()),
        " ".join(dict.fromkeys(cause.kind for cause in alarm.causes)),
        alarm.count,
        *map(in_iso, (alarm.last_at, alarm.cleared_at, alarm.acknowledged_at)),
        alarm.acknowledged_by,
        in_iso(alarm.shelved_until),
        alarm.shelved_because,
        alarm.largest_event,
        int(alarm.simulated),
        int(alarm.replayed),
    )


def trend_rows(asset: Asset, point: TrendPoint, zone: tzinfo) -> Iterator[Row]:
    when = asset.name, *times(point.time, zone), round(point.start_s, 9)
    by_channel = zip(point.rms, point.peak, point.velocity_mm_s, strict=True)
    for channel, levels in enumerate(by_channel, asset.machine.feed.channel or 0):
        yield *when, channel, *map(_short, (*levels, point.unknown_share)), int(point.stopped)
