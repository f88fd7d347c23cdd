"""The words of the commands for whoever installs and supports FaultLens."""

from argparse import ArgumentParser
from collections.abc import Callable

from faultlens.cli.shared_options import add_out, add_workspace
from faultlens.core.language import LANGUAGES
from faultlens.core.text import tr


def _diagnostics(parser: ArgumentParser) -> None:
    add_out(parser, "OUT.zip")
    add_workspace(parser)


def _language(parser: ArgumentParser) -> None:
    parser.add_argument("language", choices=("system", *LANGUAGES))


def support_commands() -> list[tuple[str, Callable[[ArgumentParser], None], str]]:
    return [
        ("selftest", lambda _: None, tr("prove that this installation works")),
        ("diagnostics", _diagnostics, tr("save versions and the log, with no plant data")),
        ("language", _language, tr("choose the language, for the app too")),
    ]
