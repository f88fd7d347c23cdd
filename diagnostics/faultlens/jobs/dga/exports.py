"""Writing what is already on the screen: the fleet, its reports, and a study."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.gas_study import Study
from faultlens.core.output import check_output, make_folder, unused_path
from faultlens.core.text import tr
from faultlens.dga.assessment import Assessment
from faultlens.reports.dga.portrait import portrait_of
from faultlens.reports.dga.sheets import write_diagnoses

_LONGEST_FILE_NAME = 60


@dataclass(frozen=True)
class ExportSpec:
    assessment: Assessment
    rows: Sequence[int]
    out: Path


@dataclass(frozen=True)
class SaveStudySpec:
    study: Study
    folder: Path  # in which it gets a folder of its own


def export_fleet(spec: ExportSpec, context: Context) -> Path:
    owners = map(spec.assessment.samples.owner, spec.rows)
    simulated = {"simulated": ["yes" if own.simulated else "no" for own in owners]}
    ranks = {"rank": list(range(1, len(spec.rows) + 1))}
    write_diagnoses(spec.assessment, spec.rows, ranks, simulated, spec.out, context)
    return spec.out


def file_stems(names: Iterable[str]) -> Iterator[str]:
    """Ones that every system takes and tells apart. The prefix keeps them from being CON."""
    taken, tries = set[str](), Counter[str]()
    for name in names:
        stem = plain = "DGA " + re.sub(r"[^\w#()-]+", " ", name)[:_LONGEST_FILE_NAME].strip()
        while stem.casefold() in taken:
            tries[plain.casefold()] += 1
            stem = f"{plain} ({tries[plain.casefold()] + 1})"
        taken.add(stem.casefold())
        yield stem


def write_reports(spec: ExportSpec, context: Context) -> Path:
    """One transformer's as a file, if `out` names a PDF, and else each one's in that folder."""
    from faultlens.reports.dga.document import transformer_document
    from faultlens.reports.pdf import write_pdf

    found, rows = spec.assessment, spec.rows
    is_one_file = spec.out.suffix.casefold() == ".pdf"
    if is_one_file and len(rows) > 1:
        raise InputError(tr("Each transformer has a report of its own. Name a folder for them."))
    stems = file_stems(found.samples.owner(row).name for row in rows)
    for number, (row, stem) in enumerate(zip(rows, stems, strict=True)):
        out = spec.out if is_one_file else make_folder(spec.out) / f"{stem}.pdf"
        check_output(out)
        document = transformer_document(portrait_of(found, row))
        write_pdf(document, out, context.step(number, len(rows)))
    return spec.out


def save_study(spec: SaveStudySpec, context: Context) -> Path:
    from faultlens.reports.dga.study_folder import write_study

    write_study(spec.study, out := unused_path(spec.folder, "gas-study"))
    return out
