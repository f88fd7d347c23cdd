"""The gases in a table's rows, in µL/L."""

import re
from collections.abc import Sequence

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.errors import InputError
from faultlens.core.gases import KEY_GASES
from faultlens.core.text import tr, tr_count
from faultlens.io.gas_headers import scale_of
from faultlens.io.tables.records import Records

_BELOW_DETECTION = re.compile(
    r"(<=?|≤)([\d.,]+|[a-z.]+)|[-–—]+|n[./]?d\.?|bdl?|lo[dq]|nil|tr(ace)?|n(ot|one?)-?detect(ed)?|"
    r"未检出|未检测到|痕量?|无"
)
_NOT_MEASURED = re.compile(r"not(measured|tested|analy[sz]ed)|n\.?[mt]\.?|未[检做]测?|未分析")
_UNIT = re.compile(r"(ppmv?|[uμ]l/l)$")
_ALL_OF_THE_OIL = 1e6
_DASHES = "-–—"
_PERCENT = 1e4


def _meaning(cell: str) -> str:
    cell = _UNIT.sub("", cell)
    return "0" if _BELOW_DETECTION.fullmatch(cell) else _NOT_MEASURED.sub("", cell)


def _gas(records: Records, gas: str) -> Floats:
    titles = records.titles(gas)
    above = (
        scale_of(" ".join(map(" ".join, own.above)).replace("%", "")) for own in records.headers
    )
    scales = np.array(
        [scale_of(own) or other or 1 for own, other in zip(titles, above, strict=True)]
    )
    if gas in KEY_GASES and _PERCENT in scales:
        raise InputError(
            tr(
                "“{column}” is in percent, which may be a share of the gases or of the oil. Give "
                "it in µL/L.",
                column=titles[scales.argmax()],
            )
        )
    values = records.numbers(gas, _meaning) * scales[records.sheet_of_row]
    records.reject(
        values < 0,
        lambda row: tr("{name} is {typed}, below zero.", name=gas, typed=records.cell(gas, row)),
    )
    records.reject(
        values > _ALL_OF_THE_OIL,
        lambda row: tr(
            "{name} is {typed}, more than a million µL/L.", name=gas, typed=records.cell(gas, row)
        ),
    )
    return np.asarray(values + 0.0)  # which turns -0 into 0


def gases_in(records: Records, gases: Sequence[str], blank_is_below_detection: bool) -> Floats:
    values = np.column_stack([_gas(records, gas) for gas in gases])
    # A row of nothing but dashes is a visit at which these gases were not measured.
    key_gases = values[:, : len(KEY_GASES)]
    rows = np.flatnonzero(~(key_gases > 0).any(1))
    dashes = [np.strings.strip(records.texts(gas)[rows], _DASHES) == "" for gas in gases]
    is_visit = np.all(dashes[: len(KEY_GASES)], 0)
    values[rows] = np.where(np.transpose(dashes) & is_visit[:, None], np.nan, values[rows])
    if blank_is_below_detection:
        is_sampled = ~np.isnan(key_gases).all(1)
        for number, gas in enumerate(KEY_GASES):
            is_listed = np.array(list(map(bool, records.titles(gas))))[records.sheet_of_row]
            values[is_sampled & is_listed & ~records.is_filled(gas), number] = 0
    return values


def blanks_notice(count: int) -> str:
    return tr_count(
        "{count} sample has a blank for one of the five key gases, taken as not measured. If a "
        "blank means below detection, say so (--blank below-detection).",
        "{count} samples have a blank for one of the five key gases, taken as not measured. If a "
        "blank means below detection, say so (--blank below-detection).",
        count,
    )
