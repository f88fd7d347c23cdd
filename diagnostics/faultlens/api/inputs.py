"""From what a program has, such as a path or an array, to what a job takes."""

import sys
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeGuard, cast

import numpy as np
from numpy.typing import ArrayLike

from faultlens.core.arrays import Integers
from faultlens.core.errors import InputError, naming
from faultlens.core.labels import Labelled
from faultlens.core.recording import CHANNELS, SAMPLES, Source, parse_layout
from faultlens.core.tables import DateOrder, TableSource
from faultlens.core.text import tr
from faultlens.io.held import Held, HeldSource

if TYPE_CHECKING:
    from pandas import DataFrame, Index

File: TypeAlias = str | PathLike[str]
Signal: TypeAlias = File | Source
Signals: TypeAlias = Signal | Iterable[Signal]
Labels: TypeAlias = "Signal | DataFrame | Mapping[str, Signals]"
Table: TypeAlias = "File | DataFrame | TableSource"

_ROW_END = "\x1e"


def _is_a_frame(data: object) -> "TypeGuard[DataFrame]":
    pandas = sys.modules.get("pandas")  # whoever has one has imported it
    return pandas is not None and isinstance(data, pandas.DataFrame)


def _channels_of(frame: "DataFrame") -> Held:
    """Its columns play the parts that they would in a file."""
    from faultlens.io.columns import find_roles, name_and_unit
    from faultlens.io.pauses import HEAD_ROWS

    for name, kind in frame.dtypes.items():
        if kind.kind not in "iufmM":
            raise InputError(tr("The column “{column}” does not hold numbers.", column=name))
    numbers = frame.loc[:, [kind.kind in "iuf" for kind in frame.dtypes]]
    if numbers.empty:
        return Held(np.zeros(0))
    headers = [name if isinstance(name, str) else "" for name in numbers.columns]
    roles = find_roles(headers, list(numbers.head(HEAD_ROWS).to_numpy(float, na_value=np.nan).T))
    titles = [name_and_unit(headers[place]) for place in roles.channels]
    speeds = None if roles.speed is None else numbers.iloc[:, roles.speed].dropna()
    return Held(
        numbers.iloc[:, roles.channels].to_numpy(np.float32, na_value=np.nan),
        tuple(name for name, _ in titles) if any(headers) else (),
        tuple(unit for _, unit in titles),
        None if speeds is None or speeds.empty else float(speeds.median()),
    )


def source(
    data: "Signal | ArrayLike | DataFrame",
    *,
    sample_rate_hz: float | None = None,
    unit: str | None = None,
    channel: int | None = None,
    rpm: float | None = None,
    signal: str | None = None,
    layout: str | None = None,
    sensitivity_mv: float | None = None,
) -> Source:
    """A file, an array or a DataFrame, with what you say of it. That overrules a file's word.

    An array needs its `sample_rate_hz`, and is neither copied nor changed. `signal` names a dataset
    in a file that has several. `layout` lists the axes, such as "samples,channels".
    A DataFrame's rows are samples at that rate, and its columns are read as a CSV file's are.
    Given a source, it returns one that differs in what you say.
    """
    axes = (SAMPLES, CHANNELS) if _is_a_frame(data) else parse_layout(layout) if layout else None
    told = signal, channel, sample_rate_hz, unit, axes, rpm, sensitivity_mv
    if isinstance(data, str | PathLike):
        return Source(Path(data), *told)
    if isinstance(data, Source):
        said = vars(Source(data.file, *told))
        return replace(data, **{name: value for name, value in said.items() if value is not None})
    if sample_rate_hz is None:
        raise InputError(tr("An array needs its rate: source(array, sample_rate_hz=...)."))
    held = _channels_of(data) if _is_a_frame(data) else Held(np.asanyarray(data))
    return HeldSource(Path("array"), *told, held=held)


def source_of(signal: Signal) -> Source:
    return signal if isinstance(signal, Source) else source(signal)


def _holds_numbers(signals: object) -> bool:
    """Rather than paths, as a column of a DataFrame may."""
    kind = getattr(getattr(signals, "dtype", None), "kind", "O")
    return _is_a_frame(signals) or kind not in "OUT"


def sources_of(signals: Signals) -> tuple[Source, ...]:
    if isinstance(signals, str | PathLike | Source) or _holds_numbers(signals):
        return (source_of(cast(Signal, signals)),)
    return tuple(
        replace(own, file=Path(f"array-{number}")) if isinstance(own, HeldSource) else own
        for number, own in enumerate(map(source_of, signals))
    )


def _named_apart(own: Source) -> Source:
    """Training tells recordings apart by name, to hold some out and to spot those it has met."""
    if not isinstance(own, HeldSource):
        return own
    own.described()  # only numbers have a checksum
    checksum = zlib.crc32(np.ascontiguousarray(own.held.values).data)
    return replace(own, file=Path(f"array-{checksum:08x}"))


def labels_of(labels: Labels) -> Source | tuple[Labelled, ...]:
    if _is_a_frame(labels):
        from faultlens.io.labels import read_label_table

        with naming((rows := table(labels)).file):
            return tuple(read_label_table(rows, Source(rows.file)))
    if not isinstance(labels, Mapping):
        if not isinstance(own := source_of(cast(Signal, labels)), HeldSource):
            return own
        raise InputError(tr("an array names no class. Give it with its label."))
    if not all(str(name).strip() for name in labels):
        raise InputError(tr("A class needs a name."))
    return tuple(
        Labelled(_named_apart(own), str(name).strip())
        for name, signals in labels.items()
        for own in sources_of(signals)
    )


@dataclass(frozen=True)
class _FrameSource(TableSource):
    index: "Index" = field(kw_only=True, compare=False, repr=False)


def table(
    data: "File | DataFrame",
    *,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    dates: DateOrder | None = None,
    decimal: Literal[".", ","] | None = None,
) -> TableSource:
    """A file or a DataFrame of records, with what you say of it. `columns` maps role to header."""
    if isinstance(data, str | PathLike):
        return TableSource(Path(data), None, sheet, dict(columns or {}), dates, decimal)
    text = data.to_csv(sep="\t", index=any(data.index.names), lineterminator=_ROW_END)
    text = text.replace("\r", " ").replace("\n", " ").replace(_ROW_END, "\n")  # a line for each row
    told = dict(columns or {}), dates, decimal or "."
    return _FrameSource(Path("DataFrame"), text, None, *told, index=data.index)


def indexed_as(given: TableSource, rows: "DataFrame", lines: Integers) -> "DataFrame":
    """Rows that came from these lines of a DataFrame take its index, so that they join to it."""
    if isinstance(given, _FrameSource):
        from_the_end = lines - (given.pasted or "").count("\n") - 1
        if ((-len(given.index) <= from_the_end) & (from_the_end < 0)).all():
            rows = rows.drop(columns=[name for name in given.index.names if name in rows])
            rows.index = given.index[from_the_end]
    return rows


def table_of(given: Table) -> TableSource:
    return given if isinstance(given, TableSource) else table(given)


def path_or_none(file: File | None) -> Path | None:
    return None if file is None else Path(file)
