"""What each row of a log says happened. A row is judged alone, so later ones cannot change it."""

from collections.abc import Sequence

import numpy as np

from faultlens.core.arrays import Flags, Integers
from faultlens.core.labels import class_key
from faultlens.core.text import tr
from faultlens.io import ocpp
from faultlens.io.tables.records import Records

_Said = ocpp.Events | None  # None for a damaged message


def _messages(records: Records, is_needed: Flags) -> tuple[Integers, list[_Said]]:
    """Frames differ in their ids, and say few different things."""
    places, found = np.zeros(len(records), np.int32), dict[_Said, int]({("",): 0})
    if is_needed.any():
        is_the_event = not any(map(records.has, ("event", "status", "error_code")))
        codes, cells = records.categories("message")
        recoded = np.zeros(len(cells), np.int32)
        for code in np.unique(codes[is_needed]).tolist():
            cell = cells[code]
            said = ocpp.frame_events(cell) if ocpp.is_frame(cell) else (cell * is_the_event,)
            recoded[code] = found.setdefault(said, len(found))
        places = np.where(is_needed, recoded[codes], 0)
    return places, list(found)


def _said(event: str, status: str, code: str, message: _Said, is_told: bool) -> _Said:
    if ocpp.is_frame(event):
        return ocpp.frame_events(event)
    if not ocpp.defers(event):
        is_an_error = not is_told and ocpp.is_error_code(code)
        return (event, *ocpp.status_events(status, code)) if is_an_error else (event,)
    if status or code:
        return ocpp.status_events(status, code)
    return (event,) if message == ("",) else message


def events_of(records: Records, is_told: bool) -> tuple[Integers, Sequence[ocpp.Events]]:
    """For each row, a place in a list of what rows say. `is_told` which column holds the event."""
    parts = [records.categories(role) for role in ("event", "status", "error_code")]
    places, events = parts[0]
    message, messages = _messages(records, np.array(list(map(ocpp.defers, events)))[places])
    shape = *(len(names) for _, names in parts), len(messages)
    combined = np.ravel_multi_index([*(own for own, _ in parts), message], shape)
    kinds = np.unique(combined)
    places = np.searchsorted(kinds, combined).astype(np.int32)
    statuses, codes = parts[1][1], parts[2][1]
    said = [
        _said(events[e], statuses[s], codes[c], messages[m], is_told)
        for e, s, c, m in zip(*np.unravel_index(kinds, shape), strict=True)
    ]
    is_damaged, is_blank = (
        np.array([own == kind for own in said])[places] for kind in (None, ("",))
    )
    records.reject(is_damaged, lambda _: tr("holds a damaged OCPP message."))
    records.reject(is_blank, lambda _: tr("names no event."))
    return places, [tuple({class_key(name): name for name in own or ()}.values()) for own in said]
