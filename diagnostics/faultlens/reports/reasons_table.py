"""The band spectra behind a verdict, as a table."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from faultlens.core.reasons import Reasons
from faultlens.reports.table_file import write_table

_LEVELS = "level_db", "class_low_db", "class_high_db", "similar_db"
COLUMNS = "channel", "low_hz", "high_hz", *_LEVELS, "simulated"


def band_rows(reasons: Reasons) -> Iterator[tuple[object, ...]]:
    if reasons.levels_db is None:
        return
    likeness, edges = reasons.likeness, reasons.edges_hz.round(6).tolist()
    others = (likeness.low_db, likeness.high_db, likeness.similar.levels_db) if likeness else ()
    for (row, band), level in np.ndenumerate(reasons.levels_db):
        levels = [round(float(value), 2) for value in (level, *(o[row, band] for o in others))]
        yield (
            reasons.channels[row],
            *edges[band : band + 2],
            *(levels + [None] * 3)[:4],
            int(reasons.scanned.simulated),
        )


def write_reasons(reasons: Reasons, path: Path) -> None:
    write_table(path, COLUMNS, band_rows(reasons))
