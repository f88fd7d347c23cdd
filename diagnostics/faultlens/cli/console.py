"""Progress, notices and errors on standard error, and the exit code."""

import shutil
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass

from faultlens.core.context import Context, Notice, Progress
from faultlens.core.log import start_log
from faultlens.core.pace import Pace
from faultlens.core.text import terminal_width, tr
from faultlens.jobs.runner import Done, Failed, run

BAD_INPUT, OWN_FAULT, CANCELLED = 2, 1, 130


@dataclass(frozen=True)
class Reply:
    text: str = ""
    failures: tuple[str, ...] = ()  # of single files in a batch
    failure_code: int = BAD_INPUT


Command = Callable[[Namespace, Context], Reply]


class _Console:
    """A terminal gets one line that is rewritten; a log gets a new line now and then."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._pace = Pace(0.1 if self._is_terminal else 2.0)
        self._width = 0
        self._noticed: set[str] = set()

    def show(self, event: object) -> None:
        if isinstance(event, Notice) and event.message not in self._noticed:
            self._noticed.add(event.message)  # a command may read the same labels twice
            self.say(event.message)
        elif isinstance(event, Progress) and self._pace.is_due():
            line = f"{event.share:4.0%}  {event.activity}"
            if self._is_terminal:
                self.clear()
                while terminal_width(line) >= max(2, shutil.get_terminal_size().columns):
                    line = line[:-1]
                self._width = terminal_width(line)
            print(line, end="" if self._is_terminal else "\n", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
        self._width = 0

    def say(self, message: str) -> None:
        self.clear()
        for line in message.splitlines():
            print(f"faultlens: {line}", file=sys.stderr)


def run_command(command: Command, options: Namespace) -> int:
    start_log(f"faultlens {options.command}")
    console = _Console()
    outcome = run(command, options, Context(console.show))
    console.clear()
    if isinstance(outcome, Done):
        for failure in outcome.result.failures:
            console.say(failure)
        if outcome.result.text:
            print(outcome.result.text)
        return outcome.result.failure_code if outcome.result.failures else 0
    if isinstance(outcome, Failed):
        console.say(outcome.message)
        return BAD_INPUT if outcome.bad_input else OWN_FAULT
    console.say(tr("Cancelled."))
    return CANCELLED
