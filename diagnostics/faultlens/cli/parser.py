"""The command line's words."""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path

from faultlens import __version__
from faultlens.cli.analysis_parser import analysis_commands
from faultlens.cli.chargers_parser import add_chargers
from faultlens.cli.dga_parser import add_dga
from faultlens.cli.monitor_parser import monitor_commands
from faultlens.cli.review_parser import review_commands
from faultlens.cli.shared_options import add_labels, add_out, add_source
from faultlens.cli.support_parser import support_commands
from faultlens.core.recipe import METHODS, PRESET_NAMES, Recipe
from faultlens.core.text import tr


def _add_recipe(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(tr("training")).add_argument
    add("--method", choices=METHODS, default=Recipe.method, help=tr("auto is the best measured"))
    add(
        "--preset",
        choices=PRESET_NAMES,
        default=Recipe.preset,
        help=tr("paper is as published; for the VAE it takes hours without a GPU"),
    )
    add("--window", type=float, metavar="SECONDS", help=tr("default: 0.1, or a whole record"))
    add("--per-channel", action="store_true", help=tr("judge each channel of an array apart"))
    add(
        "--false-unknown",
        type=float,
        default=Recipe.false_unknown_rate,
        metavar="SHARE",
        help=tr("the share of known windows that may be called unknown (default: %(default)s)"),
    )
    add("--seed", type=int, default=Recipe.seed, metavar="N", help=tr("default: %(default)s"))
    add("--steps", type=int, metavar="N", help=tr("a network's training steps (default: its own)"))


def _info(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help=tr("print JSON, for scripts"))
    add_source(parser)


def _train(parser: ArgumentParser) -> None:
    add_labels(parser)
    add_out(parser, "MODEL")
    parser.add_argument(
        "--no-examples",
        action="store_true",
        help=tr("keep no waveform in the model, which then cannot be taught"),
    )
    _add_recipe(parser)
    add_source(parser)


def _scan(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", type=Path, nargs="+", metavar="FILE", help=tr("recordings, or folders of them")
    )
    parser.add_argument("--model", type=Path, required=True, help=tr("as train writes it"))
    add_out(parser, "OUT.csv")
    parser.add_argument(
        "--events",
        type=Path,
        metavar="EVENTS.csv",
        help=tr("also list events, as monitoring would"),
    )
    parser.add_argument(
        "--report", type=Path, metavar="OUT.pdf", help=tr("also write a fault review")
    )
    parser.add_argument("--note", default="", metavar="TEXT", help=tr("for that report"))
    parser.add_argument(
        "--workspace", type=Path, metavar="DIR", help=tr("keep unknown events there, for review")
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--omega", type=float, help=tr("a threshold in place of the model's own"))
    add("--threshold", type=float, metavar="NOVELTY", help=tr("the same, as a novelty"))
    parser.add_argument(
        "--timeline", action="store_true", help=tr("take a folder as one stack of snapshots")
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, metavar="N", help=tr("the cores to use (default: all)"))
    add("--scheduler", metavar="ADDRESS", help=tr("scan on this Dask scheduler's workers"))
    add_source(parser)


def _explain(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("--model", type=Path, required=True, help=tr("as train writes it"))
    add("--at", type=float, required=True, metavar="SECONDS", help=tr("a moment in the window"))
    add("--out", type=Path, metavar="OUT.csv", help=tr("also write the band spectra"))
    add_source(parser)


def _evaluate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_labels(parser)
    add_out(parser, "FOLDER")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--model", type=Path, help=tr("test this model, and write its report card"))
    either(
        "--compare",
        nargs="*",
        choices=METHODS,
        metavar="METHOD",
        help=tr("put these methods, or all of them, side by side"),
    )
    add(
        "--leave-out",
        action=BooleanOptionalAction,
        help=tr("train afresh without each class and condition (default: unless it is a network)"),
    )
    add(
        "--turns",
        type=int,
        metavar="N",
        help=tr("the most classes, and conditions, to leave out (default: 20, or 3 to compare)"),
    )
    add("--rounds", type=int, default=6, metavar="N", help=tr("default: %(default)s"))
    add("--order", nargs="+", default=(), metavar="CLASS", help=tr("the classes to learn first"))
    _add_recipe(parser)
    add_source(parser)


def _demo(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_out(parser, "FOLDER")
    add("--seconds", type=int, default=14, help=tr("of all sensors (default: %(default)s)"))
    add("--records", type=int, default=600, help=tr("of each class (default: %(default)s)"))
    add("--seed", type=int, default=0, metavar="N", help=tr("default: %(default)s"))


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="faultlens",
        description=tr("Names the faults it knows, and says so when it meets one it doesn't."),
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"FaultLens {__version__}",
        help=tr("show the version"),
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, add_arguments, summary in (
        ("info", _info, tr("list the signals in an archive, or describe a model")),
        *analysis_commands(),
        ("train", _train, tr("learn classes from labelled recordings")),
        ("scan", _scan, tr("judge every window of some recordings")),
        ("explain", _explain, tr("give the reasons for one verdict")),
        ("evaluate", _evaluate, tr("write a report card, compare methods, or run the rounds")),
        *monitor_commands(),
        *review_commands(),
        ("dga", add_dga, tr("diagnose transformers from their dissolved gases")),
        ("chargers", add_chargers, tr("forecast which chargers will fail")),
        ("demo", _demo, tr("write the simulated demo plant's archives")),
        *support_commands(),
    ):
        add_arguments(commands.add_parser(name, help=summary, description=summary))
    return parser
