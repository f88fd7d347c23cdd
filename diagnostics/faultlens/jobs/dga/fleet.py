"""A workspace's transformers, diagnosed and worst first."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.examples import class_key
from faultlens.core.gas_card import GasCard
from faultlens.core.output import check_output, make_folder, unused_name
from faultlens.core.text import tr
from faultlens.dga.assessment import Assessment, assess
from faultlens.dga.model import GasModel
from faultlens.jobs.dga.models import open_gas_model
from faultlens.reports.dga.portrait import Portrait, portrait_of
from faultlens.reports.dga.sheets import write_diagnoses
from faultlens.store.gas_limits import read_limits
from faultlens.store.workspace import transformers
from faultlens.store.workspace.database import FILE, Workspace

_LONGEST_FILE_NAME = 60


@dataclass(frozen=True)
class Fleet:
    assessment: Assessment
    latest: Sequence[int]  # a row for each transformer, worst first

    by_key: Mapping[str, int]  # the same rows, by the key of each one's name
    latest_by_id: Mapping[int, int]

    @classmethod
    def of(cls, found: Assessment) -> "Fleet":
        owners = {row: found.samples.owner(row) for row in found.worst_first().tolist()}
        by_key = {class_key(own.name): row for row, own in owners.items()}
        return cls(found, list(owners), by_key, {own.id: row for row, own in owners.items()})

    def named_like(self, text: str) -> list[int]:
        part = class_key(text)
        return [row for key, row in self.by_key.items() if part in key]

    def latest_of(self, name: str) -> int:
        if (row := self.by_key.get(class_key(name))) is None:
            raise transformers.unknown_transformer(name)
        return row


@dataclass(frozen=True)
class PortraitSpec:
    assessment: Assessment
    row: int


@dataclass(frozen=True)
class ExportSpec:
    assessment: Assessment
    rows: Sequence[int]
    out: Path


_last_loaded: dict[tuple[object, ...], Fleet] = {}


def _model_of(workspace: Workspace) -> GasModel:
    own = workspace.setting("gas_model")
    return open_gas_model(workspace.file, own) if own else open_gas_model(None)


def load_fleet(folder: Path, context: Context) -> Fleet | None:
    """None while nothing about gases is kept. It is the same object for as long as it is right."""
    if not (folder / FILE).exists():
        return None
    with Workspace(folder) as workspace, workspace.transaction(writes=False):
        if (stamp := transformers.stamp_of(workspace)) is None:
            return None
        limits = read_limits()
        if not (fleet := _last_loaded.get(key := (stamp, limits.model_dump_json()))):
            context.progress(0, tr("Diagnosing"))
            samples = transformers.all_samples(workspace)
            fleet = Fleet.of(assess(samples, _model_of(workspace), limits))
            _last_loaded.clear()
            _last_loaded[key] = fleet
        return fleet


def required_fleet(folder: Path, context: Context) -> Fleet:
    if not (fleet := load_fleet(folder, context)) or not fleet.latest:
        raise InputError(tr("{folder}: holds no transformers. Import some first.", folder=folder))
    return fleet


def model_in_use(folder: Path, context: Context) -> GasModel:
    if not (folder / FILE).exists():
        return open_gas_model(None)
    with Workspace(folder) as workspace:
        return _model_of(workspace)


def card_in_use(folder: Path, context: Context) -> GasCard:
    return model_in_use(folder, context).card


def read_gas_card(file: Path, context: Context) -> GasCard:
    return open_gas_model(file).card


def portray(spec: PortraitSpec, context: Context) -> Portrait:
    return portrait_of(spec.assessment, spec.row)


def export_fleet(spec: ExportSpec, context: Context) -> Path:
    owners = map(spec.assessment.samples.owner, spec.rows)
    simulated = {"simulated": ["yes" if own.simulated else "no" for own in owners]}
    ranks = {"rank": list(range(1, len(spec.rows) + 1))}
    write_diagnoses(spec.assessment, spec.rows, ranks, simulated, spec.out, context)
    return spec.out


def file_stem(name: str) -> str:
    """A name that every system takes. The prefix keeps it from being a device, such as CON."""
    return "DGA " + re.sub(r"[^\w#()-]+", " ", name)[:_LONGEST_FILE_NAME].strip()


def write_reports(spec: ExportSpec, context: Context) -> Path:
    """One transformer's as a file, if `out` names a PDF, and else each one's in that folder."""
    from faultlens.reports.dga.document import transformer_document
    from faultlens.reports.pdf import write_pdf

    found, rows, stems = spec.assessment, spec.rows, list[str]()
    is_one_file = spec.out.suffix.casefold() == ".pdf"
    if is_one_file and len(rows) > 1:
        raise InputError(tr("Each transformer has a report of its own. Name a folder for them."))
    for number, row in enumerate(rows):
        stems.append(unused_name(file_stem(found.samples.owner(row).name), stems))
        out = spec.out if is_one_file else make_folder(spec.out) / f"{stems[-1]}.pdf"
        check_output(out)
        document = transformer_document(portrait_of(found, row))
        write_pdf(document, out, context.step(number, len(rows)))
    return spec.out
