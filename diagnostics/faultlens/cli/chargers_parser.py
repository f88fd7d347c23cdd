"""The words of `faultlens chargers`."""

from argparse import ArgumentParser, ArgumentTypeError
from datetime import date
from pathlib import Path

from faultlens.cli.shared_options import add_out, add_workspace
from faultlens.cli.table_options import add_table_options
from faultlens.core.text import tr


def _day(text: str) -> int:
    try:
        return (date.fromisoformat(text.strip()) - date(1970, 1, 1)).days
    except ValueError:
        raise ArgumentTypeError(
            tr("“{typed}” is not a date such as 2025-12-31", typed=text)
        ) from None


def _add_fleet(parser: ArgumentParser, acts: bool = False) -> None:
    add_workspace(parser, acts)
    parser.add_argument("--fleet", default="", metavar="NAME", help=tr("default: the only one"))


def _add_files(parser: ArgumentParser, about: str) -> None:
    parser.add_argument("events", type=Path, nargs="*", metavar="EVENTS", help=about)
    add = parser.add_argument
    add(
        "--faults",
        type=Path,
        metavar="NAMES.txt",
        help=tr("the events that are faults, one a line (default: OCPP's error codes)"),
    )
    for name, words in (
        ("--weather", tr("by day or hour: wind, rain, snow, temperature")),
        ("--maintenance", tr("work orders: reported, responded, repaired, outage")),
        ("--chargers", tr("a list with each one's site, model or quality")),
    ):
        add(name, type=Path, nargs="+", action="extend", default=[], metavar="TABLE", help=words)
    add(
        "--time-zone",
        default="",
        metavar="ZONE",
        help=tr("whose days count, for times such as 08:00Z (default: the log's own offset)"),
    )
    add_table_options(parser)


def _add_study(parser: ArgumentParser) -> None:
    _add_files(parser, tr("a log, or a ready table (default: the workspace's fleet)"))
    add = parser.add_argument
    add("--horizon", type=int, metavar="DAYS", help=tr("default: 7"))
    add(
        "--method",
        choices=("hazard", "recent", "xgboost", "dbm"),
        help=tr("hazard, the default, is the best measured; dbm is the published method"),
    )
    add("--visits", type=int, metavar="N", help=tr("that can be made in a week (default: 5)"))
    add("--out", type=Path, metavar="OUT.csv")
    _add_fleet(parser)


def _backtest(parser: ArgumentParser) -> None:
    _add_study(parser)
    add = parser.add_argument
    add("--from", dest="first", type=_day, metavar="DATE", help=tr("default: the last year"))
    add("--to", type=_day, metavar="DATE", help=tr("the last day that is scored"))
    add("--compare", action="store_true", help=tr("score all four methods"))
    add("--report", type=Path, metavar="OUT.pdf", help=tr("the scores and their curves"))
    parser.set_defaults(work_list=[])


def _forecast(parser: ArgumentParser) -> None:
    _add_study(parser)
    parser.add_argument(
        "--work-list",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=tr("also write it, as .xlsx or .pdf"),
    )
    parser.set_defaults(first=None, to=None, compare=False, report=None)


def _import(parser: ArgumentParser) -> None:
    _add_files(parser, tr("a log, or a ready table"))
    _add_fleet(parser, acts=True)


def _undo(parser: ArgumentParser) -> None:
    hint = tr("as list shows it (default: the latest)")
    parser.add_argument("id", type=int, nargs="?", metavar="ID", help=hint)
    _add_fleet(parser, acts=True)


def _timeline(parser: ArgumentParser) -> None:
    parser.add_argument("charger", metavar="CHARGER")
    parser.add_argument("--days", type=int, default=365, help=tr("default: %(default)s"))
    add_out(parser, "OUT.csv|OUT.pdf")
    _add_fleet(parser)


def _remove(parser: ArgumentParser) -> None:
    parser.add_argument("fleet", metavar="NAME")
    add_workspace(parser, acts=True)


def _demo(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, metavar="FOLDER", help=tr("write its files, and not to the workspace"))
    for name, usual in (("--size", 96), ("--days", 730), ("--seed", 0)):
        add(name, type=int, default=usual, metavar="N", help=tr("default: %(default)s"))
    add_workspace(parser)


def add_chargers(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, add_arguments, summary in (
        ("forecast", _forecast, tr("rank the chargers by their risk of a fault")),
        ("backtest", _backtest, tr("forecast each past day from its own past, and score that")),
        ("import", _import, tr("add tables to a fleet in the workspace")),
        ("undo", _undo, tr("take one import out of a fleet again")),
        ("list", add_workspace, tr("list the workspace's fleets and their imports")),
        ("timeline", _timeline, tr("one charger's alarms, repairs, weather and risk")),
        ("remove", _remove, tr("remove a fleet, with its forecasts")),
        ("demo", _demo, tr("make the simulated fleet")),
    ):
        add_arguments(actions.add_parser(name, help=summary, description=summary))
