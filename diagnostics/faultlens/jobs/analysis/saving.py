"""Write what one of the analyst's tools found, as a picture or a table."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.output import check_output
from faultlens.core.recording import Source
from faultlens.core.text import tr
from faultlens.reports.drawing import PICTURE_SUFFIXES, write_picture
from faultlens.reports.figures import Analysis
from faultlens.reports.table_file import table_file

_ROWS_AT_ONCE = 20_000
_OTHER_PICTURES = ".pdf", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".eps"


@dataclass(frozen=True)
class ExportAnalysisSpec:
    analysis: Analysis
    out: Path
    source: Source


def export_analysis(spec: ExportAnalysisSpec, context: Context) -> Path:
    check_output(spec.out, [spec.source.file])
    analysis = spec.analysis
    if spec.out.suffix.casefold() in PICTURE_SUFFIXES:
        write_picture([analysis.chart], spec.out)
        return spec.out
    if spec.out.suffix.casefold() in _OTHER_PICTURES:  # a table by such a name would not open
        raise InputError(tr("{file}: must end in .png, .svg, .csv or .xlsx.", file=spec.out))
    columns = np.broadcast_arrays(*analysis.columns.values())
    with table_file(spec.out, list(analysis.columns)) as table:
        for first in range(0, columns[0].size, _ROWS_AT_ONCE):
            context.progress(first / columns[0].size, tr("Exporting"))
            parts = (own.flat[first : first + _ROWS_AT_ONCE] for own in columns)
            table.write_columns([own if own.dtype.kind in "iuf" else own.tolist() for own in parts])
            table.commit()
    return spec.out
