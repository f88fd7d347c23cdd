"""Times are kept as seconds of UTC, and shown in the site's zone."""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from faultlens.core.errors import InputError
from faultlens.core.text import tr

_SECONDS = {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86_400}
_LONGEST_S = 31 * 86_400
_YEARS = range(1971, 2200)


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError, RecursionError) as error:
        raise InputError(
            tr("“{name}” is not a time zone. Give one such as Asia/Shanghai.", name=name)
        ) from error


def stated_time(text: str | None, zone: tzinfo | None, written_at: float = 0) -> float | None:
    """One that names no zone is in `zone`, or else this computer's. An unset clock gives None.

    In the hour that comes twice, it is the second if it was written down during or just after it.
    """
    with suppress(ValueError):
        moment = datetime.fromisoformat(text or "")
        if moment.year in _YEARS:
            first, second = (
                moment.replace(tzinfo=moment.tzinfo or zone, fold=n).timestamp() for n in (0, 1)
            )
            return second if first < second <= written_at + 60 < second + 7200 else first
    return None


def in_iso(time: float | None, zone: tzinfo = UTC) -> str | None:
    if time is None:
        return None
    return datetime.fromtimestamp(time, zone).isoformat(timespec="milliseconds")


def shown(time: float, zone: tzinfo) -> str:
    """The zone's name tells apart the hour that comes twice."""
    return datetime.fromtimestamp(time, zone).strftime("%Y-%m-%d %H:%M:%S %Z")


def parse_duration(text: str) -> float:
    found = re.fullmatch(r"(\d+(?:\.\d+)?)\s*(s|min|m|h|d)", text.strip().casefold())
    if not found or not 0 < (seconds := float(found[1]) * _SECONDS[found[2]]) <= _LONGEST_S:
        raise InputError(
            tr("“{text}” is not a time of up to 31 days, such as 30m, 8h or 2d.", text=text)
        )
    return seconds
