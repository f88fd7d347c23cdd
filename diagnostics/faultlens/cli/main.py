"""The `faultlens` command."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec

from faultlens.cli.parser import build_parser
from faultlens.core.text import translate_argparse

# A command that has no module of its own name is in one of these.
_SHARED = "commands", "analysis_commands", "monitor_commands", "review_commands", "support_commands"


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console may lack Ω, or a class's name
            stream.reconfigure(errors="backslashreplace")
    translate_argparse()
    options = build_parser().parse_args(arguments)

    # Imported late, so that --help waits for nothing.
    from faultlens.cli.console import run_command

    own = f"{options.command}_commands"
    names = [own] if find_spec(f"faultlens.cli.{own}") else []
    tables = (import_module(f"faultlens.cli.{name}").COMMANDS for name in (*names, *_SHARED))
    command = next(table[options.command] for table in tables if options.command in table)

    # A request to end is then met like Ctrl+C, and leaves no half-written file.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        code = run_command(command, options)
        sys.stdout.flush()
        return code
    except BrokenPipeError:  # such as `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    finally:
        signal.signal(signal.SIGTERM, before)
