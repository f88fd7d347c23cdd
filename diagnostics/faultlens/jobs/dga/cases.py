"""Reading cases whose faults are known."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from faultlens.core.context import Context
from faultlens.core.gases import Cases
from faultlens.core.tables import Preview, TableSource
from faultlens.io.gas_cases import read_case_table
from faultlens.io.gas_headers import case_table
from faultlens.io.tables.records import preview


@dataclass(frozen=True)
class CasesSpec:
    files: tuple[Path, ...]
    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    decimal_mark: Literal[".", ","] | None = None
    blank_is_below_detection: bool = False


def read_cases(spec: CasesSpec, context: Context) -> Cases:
    parts = [
        read_case_table(
            TableSource(file, None, spec.sheet, spec.columns, None, spec.decimal_mark),
            spec.blank_is_below_detection,
            context.step(number, len(spec.files)),
        )
        for number, file in enumerate(spec.files)
    ]
    return Cases(*map(np.concatenate, zip(*(vars(own).values() for own in parts), strict=True)))


def preview_cases(source: TableSource, context: Context) -> Preview:
    return preview(source, case_table(), context)
