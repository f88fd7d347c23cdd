"""Weather, work orders, the list of chargers, and a ready table with a failure label."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.fleet import (
    LEVEL_MARK,
    WEATHER_KINDS,
    ChargerList,
    Names,
    ReadyTable,
    Weather,
    WorkOrders,
    day_numbers,
)
from faultlens.core.labels import class_key
from faultlens.core.limits import MAX_CHARGERS
from faultlens.core.tables import TOTALS, Role, TableKind, TableSource
from faultlens.core.text import tr
from faultlens.io.charger_headers import table_kind
from faultlens.io.charger_times import Clock, times_in
from faultlens.io.tables.records import Records, preview, read_table

_SUMMED = np.isin(WEATHER_KINDS, ("precipitation", "snow"))
_YES = re.compile(r"1([.,]0+)?|y(es)?|true|fail(ed|ure)?|fault(y|ed)?|是|故障")
_NO = re.compile(r"0([.,]0+)?|no?|false|ok|normal|healthy|否|正常")
_NUMBER = re.compile(r"[+-]?[\d.,\s]*\d(e[+-]?\d+)?\s*%?", re.I)
_MOST_LEVELS, _MOST_COLUMNS = 20, 300
_NOT_INPUTS = "charger", "failed", "row"


def _names(records: Records, role: str) -> Names:
    places, names = records.categories(role, class_key)
    return np.array(names, object)[places]


def _reject_idle(records: Records, roles: Iterable[str]) -> None:
    """Totals, and rows with nothing in these roles, such as a note beneath the table."""
    places, names = records.categories("charger", class_key)
    is_total = np.array([bool(TOTALS.fullmatch(class_key(name))) for name in names])[places]
    records.reject(is_total, lambda _: tr("is a summary, and not a charger."))
    is_filled = np.any([records.is_filled(role) for role in roles], 0)
    records.reject(~is_filled, lambda _: tr("says nothing of a charger."))


def _amount(cell: str) -> str:
    """Weather services write T for a trace, and M for a reading that is missing."""
    return {"t": "0", "trace": "0", "m": "", "-": "", "-9999": "", "-999": ""}.get(cell, cell)


def read_weather(source: TableSource, context: Context) -> Weather:
    """Readings of one day are averaged, and its rain and snow are added up."""
    with naming(source.file):
        records = read_table(source, table_kind("weather"), context)
        times = records.dates("date")
        records.reject(np.isnat(times), lambda _: tr("has no date."))
        values = np.column_stack([records.numbers(kind, _amount) for kind in WEATHER_KINDS])
        records.finish(context)
    site, sites = records.categories("site", class_key)
    is_of_use = (times >= np.datetime64("1970-01-02")) & (times < np.datetime64("2140-01-01"))
    rows = np.flatnonzero(records.is_good & is_of_use)
    moments = np.column_stack([site[rows], times[rows].astype(np.int64)])
    rows = rows[np.unique(moments, axis=0, return_index=True)[1]]
    days, places = np.unique(
        np.column_stack([site[rows], day_numbers(times[rows])]), axis=0, return_inverse=True
    )
    sums, counts = np.zeros((2, len(days), len(WEATHER_KINDS)))
    np.add.at(sums, places.ravel(), np.nan_to_num(values[rows]))
    np.add.at(counts, places.ravel(), np.isfinite(values[rows]))
    daily = sums / np.where(counts == 0, np.nan, np.where(_SUMMED, 1, counts))
    return Weather(
        np.array(sites, object)[days[:, 0]], days[:, 1], daily, np.bincount(places.ravel())
    )


def read_orders(
    source: TableSource, charger_header: str, context: Context, clock: Clock | None = None
) -> WorkOrders:
    clock = clock or Clock()
    with naming(source.file):
        records = read_table(source, table_kind("orders", charger_header), context)
        records.require("charger")
        reported, responded, repaired = (
            times_in(records, role, clock) for role in ("reported", "responded", "repaired")
        )
        records.reject(np.isnat(reported), lambda _: tr("does not say when it was reported."))
        # By the day, since one column may lack the time of day that another has.
        day = reported.astype("datetime64[D]")
        records.reject(
            (responded < day) | (repaired < day), lambda _: tr("ends before it was reported.")
        )
        hours = records.numbers("outage")
        records.reject(
            (hours < 0) | (hours > 24 * 366), lambda _: tr("its hours of outage are impossible.")
        )
        records.finish(context)
    columns: list[np.ndarray] = [_names(records, "charger"), reported, responded, repaired, hours]
    return WorkOrders(*(column[records.is_good] for column in columns))


def read_charger_list(source: TableSource, charger_header: str, context: Context) -> ChargerList:
    with naming(source.file):
        records = read_table(source, table_kind("listed", charger_header), context)
        records.require("charger")
        _reject_idle(records, ("site", "model", "quality"))
        quality = records.numbers("quality", _percent)
        records.finish(context)
    columns: list[np.ndarray] = [_names(records, role) for role in ("charger", "site", "model")]
    columns.append(quality)
    return ChargerList(*(column[records.is_good] for column in columns))


def _percent(cell: str) -> str:
    return cell.removesuffix("%").strip()


def _labels(records: Records) -> Floats:
    places, cells = records.categories("failed", class_key)
    said = [
        1 if _YES.fullmatch(c) else 0 if _NO.fullmatch(c) else np.nan for c in map(class_key, cells)
    ]
    failed: Floats = np.array(said, float)[places]
    records.reject(
        np.isnan(failed) & records.is_filled("failed"),
        lambda row: tr(
            "“{typed}” is not a failure label. Write 1 or 0, or leave it empty.",
            typed=records.cell("failed", row),
        ),
    )
    return failed


def _every_column(source: TableSource, context: Context) -> tuple[Records, list[Role]]:
    """With the roles of the inputs, each under a title of its own."""
    top = preview(source, table_kind("table"), context)
    with naming(source.file):
        if top.problem:
            raise InputError(top.problem)
        if len(top.header) > _MOST_COLUMNS:
            raise InputError(tr("has more than {limit:,} columns.", limit=_MOST_COLUMNS))
        usual = {role.key: role for role in table_kind("table").roles}
        known = {number: usual[key] for key, number in top.columns.items()}
        told, inputs = dict(source.columns), list[Role]()
        for number, header in enumerate(top.header):
            role = known.get(number) or Role(f"input{number}", "", required=True)
            if not header or role.key in _NOT_INPUTS:
                continue
            if number not in known:
                told[role.key] = header if list(top.header).count(header) == 1 else f"#{number + 1}"
            cells = [row[number] for row in top.rows if row[number]]
            is_number = 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells)
            is_taken = any(own.title == header for own in inputs)
            title = f"{header} #{number + 1}" if is_taken else header
            inputs.append(replace(role, title=title, is_number=is_number))
        kind = TableKind(list((usual | {role.key: role for role in inputs}).values()))
        return read_table(replace(source, columns=told), kind, context), inputs


def _levels(records: Records, role: Role) -> dict[str, Floats] | None:
    """An input for each word that good rows have in the column, or None if it is free text."""
    places, words = records.categories(role.key, class_key)
    used = sorted(np.unique(places[records.is_good]).tolist(), key=lambda n: class_key(words[n]))
    if len(used) > _MOST_LEVELS:
        return None
    return {f"{role.title}{LEVEL_MARK}{words[n]}": (places == n) * 1.0 for n in used}


def read_ready_table(source: TableSource, context: Context) -> ReadyTable:
    """Every other column is an input: a number, or one of a few words."""
    records, roles = _every_column(source, context)
    with naming(source.file):
        if len(records) > MAX_CHARGERS:
            raise InputError(tr("has more than {limit:,} rows.", limit=MAX_CHARGERS))
        _reject_idle(records, ["failed", *(role.key for role in roles)])
        failed, inputs = _labels(records), dict[str, tuple[str, Floats]]()
        numbers = {own.key: records.numbers(own.key, _percent) for own in roles if own.is_number}
        records.finish(context)
        for role in roles:
            if role.is_number:
                factor = "" if role.key.startswith("input") else role.key
                inputs[role.title] = factor, numbers[role.key]
            elif levels := _levels(records, role):
                inputs |= {name: ("", values) for name, values in levels.items()}
            else:
                words = tr("“{column}” holds free text, and is not used.", column=role.title)
                context.notice(f"{source.file}: {words}")
        if not inputs:
            raise InputError(tr("has no column to forecast from, beside the label."))
    rows = np.flatnonzero(records.is_good)
    chargers = _names(records, "charger")
    return ReadyTable(
        tuple(chargers[row] or records.place(row) for row in rows.tolist()),
        tuple(inputs),
        tuple(factor for factor, _ in inputs.values()),
        np.column_stack([values[rows] for _, values in inputs.values()]),
        failed[rows],
    )
