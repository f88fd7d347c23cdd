"""What a table about chargers holds, going by its top."""

from typing import get_args

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.labels import class_key
from faultlens.core.tables import Preview, TableSource
from faultlens.io.charger_headers import Part, table_kind

_VAGUE_HEADERS = "type", "code", "fault", "故障", "label", "标签"


def preview_table(spec: tuple[Part, TableSource], context: Context) -> Preview:
    from faultlens.io.tables.records import preview

    return preview(spec[1], table_kind(spec[0]), context)


def _is_filled_in(part: Part, found: Preview) -> bool:
    """An export may have a column for the time, and nothing in it."""
    needed = (found.columns[role.key] for role in table_kind(part).roles if role.required)
    return all(any(row[number] for row in found.rows) for number in needed) or part == "table"


def likeliest_part(source: TableSource, context: Context) -> Part | None:
    """Of a table that may be anything."""
    headers: dict[Part, dict[str, str]] = {}
    is_a_list = False
    for part in get_args(Part):
        found = preview_table((part, source), context)
        if not found.problem and len(found.header) > 1 and _is_filled_in(part, found):
            headers[part] = {role: class_key(found.header[n]) for role, n in found.columns.items()}
            if part == "listed":
                names = [row[found.columns["charger"]] for row in found.rows]
                is_a_list = len(set(names)) == len(names)

    def tells(part: Part, *roles: str) -> bool:
        own = (headers.get(part, {}).get(role) for role in roles)
        return any(header and header not in _VAGUE_HEADERS for header in own)

    # A list of chargers, or of orders, may well have a type and a date too.
    clues: list[tuple[Part, bool]] = [
        ("log", tells("log", "event", "error_code")),
        ("table", tells("table", "failed")),
        ("orders", tells("orders", "responded", "repaired", "outage")),
        ("orders", headers.get("orders", {}).get("reported", "").startswith(("report", "报"))),
        ("listed", is_a_list),
    ]
    likely = (part for part, holds in clues if holds)
    return next(likely, next((part for part in headers if part != "orders"), None))


def is_a_ready_table(source: TableSource, context: Context) -> bool:
    def fits(part: Part) -> bool:
        try:
            return not preview_table((part, source), context).problem
        except InputError:
            return False

    if not fits("table"):
        return False
    return not fits("log") or (not source.columns and likeliest_part(source, context) == "table")
