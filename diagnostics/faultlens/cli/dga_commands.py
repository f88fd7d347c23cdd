"""The commands for transformers."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from faultlens.cli.console import Command, Reply
from faultlens.cli.table_options import table_source
from faultlens.cli.workspace_options import folder_of
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.text import tr
from faultlens.jobs.dga import exports, fleet, models, register, upkeep
from faultlens.jobs.dga.cases import CasesSpec
from faultlens.jobs.dga.diagnose import DiagnoseSpec, GasTable, diagnose
from faultlens.jobs.dga.study import StudySpec, run_study
from faultlens.jobs.dga.train import GasTrainSpec, train_gas_model
from faultlens.reports.dga import wording
from faultlens.reports.dga.card import card_tables
from faultlens.reports.dga.portrait import Portrait, history_header, history_row, portrait_of
from faultlens.reports.dga.study import study_tables
from faultlens.reports.figures import Table


def _text(tables: Iterable[Table]) -> str:
    return "\n\n".join(table.as_text() for table in tables)


def _table(file: Path, options: Namespace) -> GasTable:
    source = table_source(file, options)
    return GasTable(source, options.transformer, options.blank == "below-detection")


def _cases(options: Namespace) -> CasesSpec:
    reading = options.sheet, dict(options.column), options.decimal
    return CasesSpec(tuple(options.cases), *reading, options.blank == "below-detection")


def _portrait_text(portrait: Portrait) -> str:
    lines = portrait.diagnosis, portrait.facts, *portrait.findings
    return "\n".join(lines) + "\n\n" + _text(portrait.tables)


def _diagnose(options: Namespace, context: Context) -> Reply:
    spec = DiagnoseSpec(_table(options.table, options), options.out, options.model, options.limits)
    counts = Counter(diagnose(spec, context).diagnoses.tolist())
    rows = [(wording.with_code(code), f"{count:,}") for code, count in counts.most_common()]
    return Reply(Table(str(options.out), (tr("Diagnosis"), tr("Samples")), rows).as_text())


def _sample(options: Namespace, context: Context) -> Reply:
    table = GasTable.typed(dict(options.cells), options.transformer)
    spec = register.ImportSpec(folder_of(options), table, options.by)
    return Reply(_portrait_text(register.take_typed_sample(spec, context)))


def _import(options: Namespace, context: Context) -> Reply:
    lines, failures = [], []
    for number, file in enumerate(options.tables):
        table = _table(file, options)
        spec = register.ImportSpec(
            folder_of(options), table, options.by, with_removed=options.with_removed
        )
        try:
            done = register.import_samples(spec, context.step(number, len(options.tables)))
            lines.append(f"{file}: {done.words}")
        except InputError as error:
            failures.append(str(error))
    return Reply("\n".join(lines), tuple(failures))


def _undo(options: Namespace, context: Context) -> Reply:
    return Reply(register.undo_import(register.UndoSpec(folder_of(options), options.by), context))


def _fleet(options: Namespace, context: Context) -> Reply:
    found = fleet.required_fleet(folder_of(options), context)
    if out := getattr(options, "out", None):
        return Reply(
            str(
                exports.export_fleet(
                    exports.ExportSpec(found.assessment, found.latest, out), context
                )
            )
        )
    rows = [wording.fleet_row(found.assessment, row) for row in found.latest]
    return Reply(Table(tr("Worst first"), wording.fleet_header(), rows).as_text())


def _show(options: Namespace, context: Context) -> Reply:
    found = fleet.required_fleet(folder_of(options), context)
    portrait = portrait_of(found.assessment, found.latest_of(options.name))
    rows = [
        [str(found.assessment.samples.ids[n]), *history_row(found.assessment, n)]
        for n in portrait.history
    ]
    history = Table(tr("Samples"), ["ID", *history_header()], rows)
    return Reply(f"{_portrait_text(portrait)}\n\n{history.as_text()}")


def _report(options: Namespace, context: Context) -> Reply:
    found = fleet.required_fleet(folder_of(options), context)
    rows = list(map(found.latest_of, options.names)) or found.latest
    spec = exports.ExportSpec(found.assessment, rows, options.out)
    return Reply(str(exports.write_reports(spec, context)))


def _edit(options: Namespace, context: Context) -> Reply:
    changes = options.rename, options.built, options.kv, options.degassed, options.not_degassed
    if all(change is None for change in changes):
        raise InputError(tr("Say what to change, such as with --degassed DATE."))
    upkeep.edit_transformer(
        upkeep.EditSpec(folder_of(options), options.name, options.by, *changes), context
    )
    return Reply()


def _remove(options: Namespace, context: Context) -> Reply:
    spec = upkeep.RemoveSpec(folder_of(options), options.name, options.by, options.sample)
    upkeep.remove(spec, context)
    return Reply()


def _train(options: Namespace, context: Context) -> Reply:
    about = options.name, options.credit, options.seed, options.from_scratch
    card = train_gas_model(GasTrainSpec(_cases(options), options.out, *about), context)
    return Reply(_text(card_tables(card)))


def _model(options: Namespace, context: Context) -> Reply:
    if options.file:
        return Reply(_text(card_tables(models.read_gas_card(options.file, context))))
    if options.use or options.use_shipped:
        models.use_model(models.UseModelSpec(folder_of(options), options.use, options.by), context)
    return Reply(_text(card_tables(models.card_in_use(folder_of(options), context))))


def _study(options: Namespace, context: Context) -> Reply:
    settings = options.preset, options.seeds, options.seed, options.as_published, options.out
    return Reply(_text(study_tables(run_study(StudySpec(_cases(options), *settings), context))))


def _demo(options: Namespace, context: Context) -> Reply:
    register.import_samples(register.demo_import(folder_of(options)), context)
    return _fleet(options, context)


_ACTIONS: dict[str, Command] = {
    "diagnose": _diagnose,
    "sample": _sample,
    "import": _import,
    "undo": _undo,
    "fleet": _fleet,
    "show": _show,
    "report": _report,
    "edit": _edit,
    "remove": _remove,
    "limits": lambda _, context: Reply(str(models.limits_to_edit(None, context))),
    "train": _train,
    "model": _model,
    "study": _study,
    "demo": _demo,
}
COMMANDS: dict[str, Command] = {
    "dga": lambda options, context: _ACTIONS[options.action](options, context)
}
