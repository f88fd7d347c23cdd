"""The words of the commands that monitor, and that look after a workspace."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path

from faultlens.cli.shared_options import add_out, add_source, add_workspace
from faultlens.core.text import tr


def _add_settings(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(tr("the asset (what is left out stays as it was)")).add_argument
    add("--model", type=Path, help=tr("the model that judges it"))
    add("--no-model", action="store_true", help=tr("catch bursts, and judge nothing"))
    add("--follow", action="store_true", help=tr("the file is one that another process appends to"))
    add("--speed", type=float, metavar="TIMES", help=tr("replay the file or folder at this speed"))
    add("--seconds", type=float, help=tr("how long the demo plant runs"))
    add("--seed", type=int, metavar="N", help=tr("of the demo plant"))
    add(
        "--sensor",
        action="append",
        nargs="+",
        metavar=("N NAME", "X Y Z"),
        help=tr("name a channel, and place it in metres"),
    )
    add("--bearing", action="append", metavar="NAME", help=tr("from the catalogue"))
    add("--machine", metavar="GROUP", help=tr("from the catalogue, for severity zones"))
    add = parser.add_argument_group(
        tr("alarm limits (levels are in the signal's unit)")
    ).add_argument
    add("--bursts", action=BooleanOptionalAction, help=tr("trigger on bursts"))
    add("--steady", action=BooleanOptionalAction, help=tr("judge steady running"))
    for name, about in (
        ("trigger-db", tr("the least rise over the background's usual peaks (4.5)")),
        ("floor", tr("the least peak of a burst (0.002 g)")),
        ("impact-db", tr("a large impact's peak over the background's RMS (20)")),
        ("impact-peak", tr("a large impact's peak")),
        ("rate-events", tr("so many bursts (4)…")),
        ("rate-s", tr("…within so many seconds (5)")),
        ("persistence-s", tr("how long a verdict or level must last (3)")),
        ("level-rms", tr("the highest RMS")),
        ("stopped-rms", tr("below this on every channel, the machine is stopped")),
        ("stale-s", tr("the longest wait for data")),
    ):
        add(f"--{name}", metavar="VALUE", help=about)
    add("--zone", choices="BCD", help=tr("the first severity zone to alarm (C)"))
    add("--harmless", nargs="*", metavar="CLASS", help=tr("classes that raise no alarm"))
    add_source(parser)


def _monitor(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        nargs="?",
        metavar="SOURCE",
        help=tr(
            "a folder, a file, mqtt://HOST/TOPIC or demo (default: every asset that is started)"
        ),
    )
    add("--asset", metavar="NAME", help=tr("default: the one with this source, or a new one"))
    add("--fast", action="store_true", help=tr("read what is there as fast as can be, and exit"))
    add("--again", action="store_true", help=tr("read the source from its start"))
    add("--verbose", action="store_true", help=tr("print events as well as alarms"))
    add_workspace(parser, acts=True)
    _add_settings(parser)


def _asset(parser: ArgumentParser) -> None:
    parser.add_argument("asset", nargs="?", metavar="NAME", help=tr("default: list them all"))
    parser.add_argument(
        "--source", metavar="SOURCE", help=tr("a folder, a file, mqtt://HOST/TOPIC or demo")
    )
    parser.add_argument("--rename", metavar="NAME", help=tr("its new name"))
    either = parser.add_mutually_exclusive_group().add_argument
    either("--start", action="store_true", help=tr("have the app or a running monitor take it up"))
    either("--stop", action="store_true", help=tr("stop monitoring it"))
    either("--retire", action="store_true", help=tr("take it off the lists, and keep its history"))
    add_workspace(parser, acts=True)
    _add_settings(parser)


def _table(parser: ArgumentParser) -> None:
    add_out(parser, "OUT.csv")
    parser.add_argument("--asset", metavar="NAME", help=tr("default: every asset"))
    add_workspace(parser)


def _waveform(parser: ArgumentParser) -> None:
    parser.add_argument("event", type=int, metavar="EVENT")
    add_out(parser, "OUT.h5")
    add_workspace(parser)


def _acknowledge(parser: ArgumentParser) -> None:
    parser.add_argument("alarms", nargs="*", type=int, metavar="ALARM")
    parser.add_argument("--all", action="store_true", help=tr("every open alarm"))
    add_workspace(parser, acts=True)


def _add_hush(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group(required=True).add_argument
    either("--for", dest="length", metavar="TIME", help=tr("such as 30m, 8h or 2d"))
    either("--end", action="store_true", help=tr("end it now"))
    parser.add_argument("--reason", default="", help=tr("why, for the log"))
    add_workspace(parser, acts=True)


def _shelve(parser: ArgumentParser) -> None:
    parser.add_argument("alarm", type=int, metavar="ALARM")
    _add_hush(parser)


def _inhibit(parser: ArgumentParser) -> None:
    parser.add_argument("asset", metavar="ASSET")
    parser.add_argument(
        "--from", dest="begins", metavar="TIME", help=tr("such as 2027-03-01T14:00 (default: now)")
    )
    _add_hush(parser)


def _workspace(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--time-zone", metavar="ZONE", help=tr("the site's, such as Asia/Shanghai"))
    add("--cap", type=float, metavar="GB", help=tr("the most disk that it may take"))
    either = parser.add_mutually_exclusive_group().add_argument
    either("--backup", type=Path, metavar="FILE", help=tr("write all of it to one file"))
    either("--restore", type=Path, metavar="FILE", help=tr("replace it with a backup"))
    add_workspace(parser, acts=True)


def monitor_commands() -> list[tuple[str, Callable[[ArgumentParser], None], str]]:
    return [
        ("monitor", _monitor, tr("watch a source, and store its events and alarms")),
        ("asset", _asset, tr("list, add or change the workspace's assets")),
        ("events", _table, tr("write the workspace's events")),
        ("alarms", _table, tr("write its alarms")),
        ("trends", _table, tr("write its trends")),
        ("log", _table, tr("write who did what")),
        ("waveform", _waveform, tr("write an event's waveform as an archive")),
        ("acknowledge", _acknowledge, tr("acknowledge alarms")),
        ("shelve", _shelve, tr("silence an alarm for a time")),
        ("inhibit", _inhibit, tr("raise no alarm about a machine during planned work")),
        (
            "workspace",
            _workspace,
            tr("show or change the workspace's settings, back it up, or restore it"),
        ),
    ]
