"""The words of the commands that review, teach and report."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from faultlens.cli.shared_options import add_labels, add_out, add_source, add_workspace
from faultlens.core.recipe import METHODS
from faultlens.core.text import tr


def _add_method(parser: ArgumentParser) -> None:
    parser.add_argument("--method", choices=METHODS, help=tr("default: the model's own"))


def _teach(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    add_labels(parser)
    add_out(parser, "NEW_MODEL")
    _add_method(parser)
    add_source(parser)


def _review(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("asset", metavar="ASSET")
    add(
        "--show",
        choices=("waiting", "reviewed", "known", "all"),
        default="waiting",
        help=tr("default: %(default)s"),
    )
    add("--search", default="", metavar="TEXT", help=tr("only events with these words"))
    add("--from", dest="since", metavar="TIME", help=tr("such as 2027-03-01 or 2027-03-01T14:00"))
    add(
        "--finer",
        type=int,
        choices=range(-4, 5),
        default=0,
        metavar="STEPS",
        help=tr("make groups tighter, or looser"),
    )
    which = parser.add_mutually_exclusive_group().add_argument
    which("--group", type=int, metavar="EVENT", help=tr("the group that holds this event"))
    which("--events", type=int, nargs="+", metavar="EVENT", help=tr("these events alone"))
    what = parser.add_mutually_exclusive_group().add_argument
    what("--name", metavar="CLASS", help=tr("a new class, or a known one"))
    what("--new-condition", action="store_true", help=tr("normal, at a new operating condition"))
    what(
        "--sensor-fault",
        action="store_true",
        help=tr("the sensor is at fault, and not the machine"),
    )
    what("--note", metavar="TEXT", help=tr("a remark, which is no label"))
    what("--undo", action="store_true", help=tr("take back the last decision"))
    what("--export", type=Path, metavar="FOLDER", help=tr("write the labels as a training set"))
    what("--out", type=Path, metavar="OUT.csv", help=tr("write each event's group"))
    add_workspace(parser, acts=True)


def _versions(parser: ArgumentParser) -> None:
    parser.add_argument("asset", metavar="ASSET")
    parser.add_argument(
        "number", type=int, nargs="?", metavar="VERSION", help=tr("default: the latest")
    )
    what = parser.add_mutually_exclusive_group().add_argument
    what("--teach", action="store_true", help=tr("train the next version from the labels"))
    what("--approve", action="store_true", help=tr("put this version to use"))
    what("--roll-back", action="store_true", help=tr("return to the version used before"))
    what("--export", type=Path, metavar="MODEL", help=tr("write this version as a file"))
    parser.add_argument("--curves", type=Path, metavar="OUT.png", help=tr("draw old against new"))
    _add_method(parser)
    add_workspace(parser, acts=True)


def _add_selection(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--asset", metavar="NAME", help=tr("needed unless --events are given"))
    add("--events", type=int, nargs="+", default=(), metavar="EVENT", help=tr("these events alone"))
    add("--from", dest="since", metavar="TIME", help=tr("such as 2027-03-01 or 2027-03-01T14:00"))
    add("--to", dest="until", metavar="TIME", help=tr("a date takes in all of that day"))
    add_workspace(parser, acts=True)


def _report(parser: ArgumentParser) -> None:
    add_out(parser, "OUT.pdf")
    _add_selection(parser)


def _bundle(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group(required=True).add_argument
    either("--out", type=Path, metavar="OUT.flbundle")
    either("--open", type=Path, metavar="BUNDLE", help=tr("add it to the workspace, for review"))
    _add_selection(parser)


def review_commands() -> list[tuple[str, Callable[[ArgumentParser], None], str]]:
    return [
        ("teach", _teach, tr("teach a model more, without its first archives")),
        ("overview", add_workspace, tr("list every asset, worst first")),
        ("review", _review, tr("list an asset's unknown events in groups, or label them")),
        ("versions", _versions, tr("teach, approve or roll back an asset's model")),
        ("report", _report, tr("write a fault review as PDF")),
        ("bundle", _bundle, tr("pack events for another workstation, or open such a bundle")),
    ]
