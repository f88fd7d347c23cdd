"""What `faultlens chargers` does."""

from argparse import Namespace
from dataclasses import replace

from faultlens.cli.console import Command, Reply
from faultlens.cli.workspace_options import folder_of
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.fleet import DEFAULT_HORIZON_DAYS, DEFAULT_METHOD
from faultlens.core.forecasts import USUAL_VISITS, Study
from faultlens.core.tables import TableSource
from faultlens.core.text import tr
from faultlens.io.charger_headers import Part, table_kind
from faultlens.jobs.chargers import demo, forecasting, importing, kept
from faultlens.jobs.chargers.files import FleetFiles
from faultlens.jobs.chargers.timeline import TimelineSpec, charger_timeline
from faultlens.reports.chargers import wording
from faultlens.reports.chargers.files import group_table
from faultlens.reports.figures import Table

_OPTIONS: dict[Part, str] = {
    "log": "events",
    "weather": "weather",
    "orders": "maintenance",
    "listed": "chargers",
}


def _address(options: Namespace) -> kept.Address:
    return kept.Address(folder_of(options), options.fleet)


def _files(options: Namespace) -> FleetFiles:
    """A role goes to the first table that has it, or to the one named as in weather.date."""
    given = [part for part, option in _OPTIONS.items() if getattr(options, option)]
    columns: dict[Part, dict[str, str]] = {part: {} for part in _OPTIONS}
    for role, header in options.column:
        table, _, key = role.casefold().rpartition(".")
        fitting: list[Part] = [
            part
            for part in given
            if (
                table == _OPTIONS[part] if table else key in (r.key for r in table_kind(part).roles)
            )
        ]
        columns[[*fitting, *given, *_OPTIONS][0]][key if fitting else role] = header
    return FleetFiles(
        tuple(
            (
                part,
                TableSource(
                    file,
                    sheet=options.sheet if part == given[0] else None,
                    columns=columns[part],
                    date_order=options.dates,
                    decimal_mark=options.decimal,
                ),
            )
            for part in given
            for file in getattr(options, _OPTIONS[part])
        ),
        options.faults,
        options.time_zone,
    )


def _study(options: Namespace, context: Context) -> tuple[Study, int]:
    is_backtest, files = options.action == "backtest", _files(options)
    visits = USUAL_VISITS if options.visits is None else options.visits
    plan = forecasting.Plan(
        options.method or DEFAULT_METHOD,
        DEFAULT_HORIZON_DAYS if options.horizon is None else options.horizon,
        bool(is_backtest or options.work_list or options.visits or not options.events),
        options.first,
        options.to,
        options.compare,
    )
    daily, ranked = (options.out, None) if is_backtest else (None, options.out)
    outputs = forecasting.Outputs(daily, ranked, tuple(options.work_list), options.report, visits)
    if options.events and not (options.workspace or options.fleet):
        spec = forecasting.ForecastSpec(files, plan, outputs)
        return forecasting.forecast_from_files(spec, context), visits
    if files.paths:
        if not (options.workspace or options.fleet):
            raise InputError(tr("Name the alarm log too, or a fleet to add these to with --fleet."))
        forecasting.check_plan(plan)
        outputs.check(files.paths)
        spec_in = importing.ImportSpec(_address(options), files)
        options.fleet = importing.import_files(spec_in, context.part(0, 0.2))[0]
        plan = replace(plan, looks_back=True)
    spec_kept = kept.KeptForecastSpec(_address(options), plan, outputs)
    return kept.forecast_kept(spec_kept, context.part(0.2, 1)), visits


def _reply(study: Study, lines: list[str]) -> Reply:
    marks = [tr("Simulated data")] * study.forecast.simulated
    return Reply("\n".join([*marks, *lines, *wording.narrowings(study.forecast)]))


def _forecast(options: Namespace, context: Context) -> Reply:
    study, visits = _study(options, context)
    tables = (group_table(study.forecast, failing, visits, 3) for failing in (True, False))
    return _reply(
        study,
        [
            wording.headline(study.forecast),
            wording.meaning(study.forecast),
            *(f"\n{table.as_text()}" for table in tables if table.rows),
            "",
            *([wording.visits_sentence(study.backtest, visits)] if study.backtest else []),
        ],
    )


def _backtest(options: Namespace, context: Context) -> Reply:
    study, visits = _study(options, context)
    lines = [wording.visits_sentence(study.backtest, visits)]
    if found := study.backtest:
        lines = [wording.backtest_span(found), wording.score_table(found).as_text(), *lines]
    return _reply(study, lines)


def _import(options: Namespace, context: Context) -> Reply:
    if not (files := _files(options)).paths:
        raise InputError(tr("Name something to import."))
    name, entries = importing.import_files(
        importing.ImportSpec(_address(options), files, (), options.by), context
    )
    return Reply(wording.imported(name, entries))


def _undo(options: Namespace, context: Context) -> Reply:
    spec = importing.UndoSpec(_address(options), options.id, options.by)
    return Reply(wording.undone(*importing.undo_import(spec, context)))


def _list(options: Namespace, context: Context) -> Reply:
    blocks = []
    for fleet in kept.list_fleets(folder_of(options), context):
        entries = kept.list_imports(kept.Address(folder_of(options), fleet.name))
        rows = [[str(entry.id), *wording.import_row(entry)] for entry in entries]
        title = f"{fleet.name}: {wording.fleet_state(fleet)}"
        blocks.append(Table(title, ["ID", *wording.import_header()], rows).as_text())
    return Reply("\n\n".join(blocks) or tr("There is no fleet yet."))


def _timeline(options: Namespace, context: Context) -> Reply:
    view = kept.view_fleet(_address(options), context)
    charger_timeline(TimelineSpec(view, options.charger, options.days, options.out), context)
    return Reply()


def _remove(options: Namespace, context: Context) -> Reply:
    if not options.fleet.strip():
        raise InputError(tr("Name the fleet to remove."))
    name = kept.remove_fleet((_address(options), options.by), context)
    return Reply(tr("“{name}” is removed.", name=name))


def _demo(options: Namespace, context: Context) -> Reply:
    spec = demo.DemoSpec(
        options.out or folder_of(options), options.size, options.days, options.seed
    )
    if options.out:
        return Reply("\n".join(map(str, demo.write_demo_fleet(spec, context))))
    return Reply(tr("“{name}” is in the workspace.", name=demo.keep_demo_fleet(spec, context)))


_ACTIONS: dict[str, Command] = {
    "forecast": _forecast,
    "backtest": _backtest,
    "import": _import,
    "undo": _undo,
    "list": _list,
    "timeline": _timeline,
    "remove": _remove,
    "demo": _demo,
}
COMMANDS: dict[str, Command] = {
    "chargers": lambda options, context: _ACTIONS[options.action](options, context)
}
