"""The words of `faultlens dga`."""

from argparse import ArgumentParser
from datetime import date
from functools import partial
from pathlib import Path

from faultlens.cli.shared_options import add_out, add_workspace
from faultlens.cli.table_options import add_table_options, role_and_header
from faultlens.core.text import tr


def _add_reading(parser: ArgumentParser, has_history: bool = True) -> None:
    add_table_options(parser, has_history)
    parser.add_argument(
        "--blank",
        choices=("not-measured", "below-detection"),
        default="not-measured",
        help=tr("what a blank key gas means (default: %(default)s)"),
    )
    if has_history:
        parser.add_argument(
            "--transformer", default="", metavar="NAME", help=tr("all samples are this one's")
        )


def _add_cases(parser: ArgumentParser) -> None:
    parser.add_argument(
        "cases", type=Path, nargs="+", metavar="CASES", help=tr("five key gases and a label")
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help=tr("default: %(default)s"))
    _add_reading(parser, has_history=False)


def _diagnose(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE")
    add_out(parser, "OUT.csv")
    parser.add_argument("--model", type=Path, help=tr("default: the shipped one"))
    parser.add_argument("--limits", type=Path, metavar="FILE", help=tr("default: the site's"))
    _add_reading(parser)


def _sample(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("cells", type=role_and_header, nargs="+", metavar="GAS=VALUE", help=tr("also date=DATE"))
    add(
        "--transformer",
        default="",
        metavar="NAME",
        help=tr("keep it in the workspace, as this one's"),
    )
    add_workspace(parser, acts=True)


def _import(parser: ArgumentParser) -> None:
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE")
    hint = tr("bring back samples that were removed")
    parser.add_argument("--with-removed", action="store_true", help=hint)
    add_workspace(parser, acts=True)
    _add_reading(parser)


def _fleet(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="OUT.xlsx", help=tr("or a CSV file"))
    add_workspace(parser)


def _show(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    add_workspace(parser)


def _report(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help=tr("default: all"))
    add_out(parser, "OUT.pdf|FOLDER")
    add_workspace(parser)


def _edit(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME")
    add("--rename", metavar="NAME", help=tr("the name of another transformer joins the two"))
    add("--built", type=int, metavar="YEAR", help=tr("0 for unknown"))
    add("--kv", type=float, help=tr("0 for unknown"))
    add("--degassed", type=date.fromisoformat, metavar="DATE", help=tr("rates restart after it"))
    add("--not-degassed", type=date.fromisoformat, metavar="DATE", help=tr("take that back"))
    add_workspace(parser, acts=True)


def _remove(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "--sample", type=int, metavar="ID", help=tr("only this one, as show lists it")
    )
    add_workspace(parser, acts=True)


def _train(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _add_cases(parser)
    add_out(parser, "MODEL")
    add("--name", default="", help=tr("for its card"))
    add("--credit", default="", metavar="TEXT", help=tr("for the makers of the cases"))
    add("--from-scratch", action="store_true", help=tr("do not build on the shipped model"))


def _model(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group().add_argument
    either("file", type=Path, nargs="?", metavar="MODEL", help=tr("default: the one in use"))
    either("--use", type=Path, metavar="MODEL", help=tr("in this workspace, from now on"))
    either(
        "--use-shipped", action="store_true", help=tr("return to the model that FaultLens ships")
    )
    add_workspace(parser, acts=True)


def _study(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _add_cases(parser)
    add("--out", type=Path, metavar="FOLDER", help=tr("for its tables and pictures"))
    add("--preset", choices=("best", "paper"), default="best", help=tr("default: %(default)s"))
    add("--seeds", type=int, default=1, metavar="N", help=tr("how many times to run it"))
    add("--as-published", action="store_true", help=tr("draw the paper's 140 and 40 cases"))


def add_dga(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, add_arguments, summary in (
        ("diagnose", _diagnose, tr("diagnose every sample in a table")),
        ("sample", _sample, tr("diagnose one sample")),
        ("import", _import, tr("add a table's samples to the workspace")),
        ("undo", partial(add_workspace, acts=True), tr("take the latest import out again")),
        ("fleet", _fleet, tr("list the workspace's transformers, worst first")),
        ("show", _show, tr("give one transformer's diagnosis and samples")),
        ("report", _report, tr("write a PDF for each transformer")),
        ("edit", _edit, tr("record a degassing, or change a transformer")),
        ("remove", _remove, tr("remove a transformer, or one of its samples")),
        ("limits", lambda _: None, tr("make the site's own file of limits, and say where it is")),
        ("train", _train, tr("retrain the model with your own cases")),
        ("model", _model, tr("show a model's card, or choose the model")),
        ("study", _study, tr("run the published WGAN-GP method on your own cases")),
        ("demo", add_workspace, tr("add a simulated fleet to the workspace")),
    ):
        add_arguments(actions.add_parser(name, help=summary, description=summary))
