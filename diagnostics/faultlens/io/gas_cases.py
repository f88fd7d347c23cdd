"""Samples whose faults are known, from a table."""

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import naming
from faultlens.core.gases import CLASSES, KEY_GASES, Cases
from faultlens.core.tables import TableSource
from faultlens.core.text import tr
from faultlens.io.gas_cells import blanks_notice, gases_in
from faultlens.io.gas_headers import case_table, fault_code
from faultlens.io.tables.records import read_table


def read_case_table(source: TableSource, blank_is_below_detection: bool, context: Context) -> Cases:
    with naming(source.file):
        records = read_table(source, case_table(), context)
        gases = gases_in(records, KEY_GASES, blank_is_below_detection)
        records.require("label")
        places, names = records.categories("label")
        codes = map(fault_code, names)
        labels = np.array([CLASSES.index(code) if code else -1 for code in codes])[places]
        records.reject(
            labels < 0,
            lambda row: tr(
                "the fault “{name}” is not one of NF, PD, D1, D2, T1, T2, T12 and T3.",
                name=records.cell("label", row),
            ),
        )
        if blanks := int(((lacks := np.isnan(gases)).any(1) & records.is_good).sum()):
            context.notice(f"{source.file}: {blanks_notice(blanks)}")
        records.reject(
            np.asarray(lacks.any(1)),
            lambda row: tr("{gas} was not measured.", gas=KEY_GASES[lacks[row].argmax()]),
        )
        records.finish(context)
    return Cases(gases, labels, np.array(records.texts("source").tolist()))[records.is_good]
