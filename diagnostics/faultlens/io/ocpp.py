"""What OCPP 1.6 messages say happened."""

import json
import re

from faultlens.core.fleet import OCPP_FAULTS
from faultlens.core.labels import class_key

STATUS_NOTIFICATION = "StatusNotification"
ROUTINE = "Heartbeat", "MeterValues"  # which say only that a charger is there
_CALL, _REPLIES = 2, (3, 4)
_FRAME = re.compile(r'\[\s*[234]\s*,\s*"|\{\s*["}]')
_NO_ERROR = frozenset(("", "noerror", "no error", "no_error", "none", "null", "0", "-"))
_CODES = frozenset(map(class_key, OCPP_FAULTS))
Events = tuple[str, ...]


def is_frame(cell: str) -> bool:
    return bool(_FRAME.match(cell))


def defers(event: str) -> bool:
    """To the row's status, code or message, for what happened."""
    return class_key(event) in ("", class_key(STATUS_NOTIFICATION))


def is_error_code(cell: str) -> bool:
    return class_key(cell) in _CODES


def status_events(status: str, error_code: str) -> Events:
    """An error may come with any status. Both count, so either can be the fault."""
    if class_key(error_code) in _NO_ERROR:
        return (status or "NoError",)
    return (error_code, status) if status else (error_code,)


def frame_events(cell: str) -> Events | None:
    """Of a whole OCPP-J frame, or of its payload alone. None if it is neither."""
    try:
        message = json.loads(cell.replace("\xa0", " "), strict=False)
    except (ValueError, RecursionError):
        return None
    match message:
        case [kind, _, str(action), payload] if kind == _CALL:
            if action != STATUS_NOTIFICATION:
                return (action,)
            message = payload
        case [kind, *_] if kind in _REPLIES:
            return ()
        case dict() if not {"errorCode", "error_code"} & set(message):
            return ()
    match message:
        case {"status": str(status), **rest}:
            return status_events(status, str(rest.get("errorCode") or rest.get("error_code") or ""))
    return None
