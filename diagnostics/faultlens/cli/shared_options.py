"""Options that many commands take."""

from argparse import ArgumentParser
from pathlib import Path

from faultlens.core.text import tr


def add_source(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(tr("reading a signal")).add_argument
    add(
        "--signal",
        metavar="PATH",
        help=tr("the dataset, variable or sheet, if the file has several"),
    )
    add("--channel", type=int, metavar="N", help=tr("one channel alone, counted from 0"))
    add("--rate", type=float, metavar="HZ", help=tr("the sample rate, if the file lacks it"))
    add("--unit", help=tr("the unit, such as g or mm/s, if the file lacks it"))
    add("--rpm", type=float, help=tr("the shaft speed, if the file lacks it"))
    add(
        "--sensitivity",
        type=float,
        metavar="MV",
        help=tr("millivolts for each --unit (g), for a file in volts"),
    )
    add("--layout", metavar="AXES", help=tr("the array's axes in order, such as samples,channels"))


def add_out(parser: ArgumentParser, metavar: str) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar=metavar)


def add_labels(parser: ArgumentParser) -> None:
    parser.add_argument(
        "labels",
        type=Path,
        metavar="LABELS",
        help=tr("a table of file and label, a folder of classes, or a stack with labels"),
    )
    parser.add_argument(
        "--label", metavar="NAME", help=tr("LABELS is one recording, all of this class")
    )


def add_workspace(parser: ArgumentParser, acts: bool = False) -> None:
    parser.add_argument("--workspace", type=Path, metavar="DIR", help=tr("default: the app's own"))
    if acts:
        parser.add_argument(
            "--by", default="", metavar="NAME", help=tr("for the log (default: your login)")
        )
