"""The options of every command that reads a table of records."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from faultlens.core.tables import TableSource
from faultlens.core.text import tr


def role_and_header(text: str) -> tuple[str, str]:
    role, equals, header = text.partition("=")
    if not equals:
        raise ArgumentTypeError(tr("give it as ROLE=HEADER"))
    return role.strip(), header.strip()


def add_table_options(parser: ArgumentParser, has_dates: bool = True) -> None:
    add = parser.add_argument_group(tr("reading a table")).add_argument
    add(
        "--column",
        type=role_and_header,
        action="extend",
        nargs="+",
        default=[],
        metavar="ROLE=HEADER",
        help=tr("the column for a role, by its header or as #3; ROLE= for none"),
    )
    add("--sheet", metavar="NAME", help=tr("default: every sheet that has the columns"))
    if has_dates:
        add(
            "--dates",
            choices=("day-first", "month-first", "year-first"),
            help=tr("for dates such as 03/04/2025, where the table does not show it"),
        )
    add("--decimal", choices=(".", ","), metavar="MARK", help=tr("the decimal mark: . or ,"))


def table_source(file: Path, options: Namespace) -> TableSource:
    dates = getattr(options, "dates", None)
    return TableSource(file, None, options.sheet, dict(options.column), dates, options.decimal)
