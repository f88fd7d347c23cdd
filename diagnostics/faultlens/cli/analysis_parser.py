"""The words of the analyst's commands."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from faultlens.cli.shared_options import add_out, add_source
from faultlens.core.text import tr


def _add_selection(parser: ArgumentParser, file_is_needed: bool = True) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", nargs=None if file_is_needed else "?")
    add("--start", type=float, metavar="SECONDS", help=tr("default: the signal's start"))
    add("--stop", type=float, metavar="SECONDS", help=tr("default: its end"))
    add("--filter", type=float, nargs=2, metavar="HZ", help=tr("band-pass the signal first"))
    add_source(parser)


def _add_result(parser: ArgumentParser, required: bool = False) -> None:
    parser.add_argument(
        "--out", type=Path, required=required, help=tr("a table (.csv) or a picture (.png, .svg)")
    )


def _add_frames(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group().add_argument
    either("--resolution", type=float, metavar="HZ", help=tr("the spacing of the lines"))
    either("--lines", type=int, metavar="N", help=tr("their number, up to half the sample rate"))


def _add_machine(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group().add_argument
    either("--bearing", metavar="NAME", help=tr("from the catalogue"))
    either(
        "--geometry",
        type=float,
        nargs=4,
        metavar=("ELEMENTS", "DIAMETER", "PITCH", "DEGREES"),
        help=tr("a bearing that is not in it"),
    )
    parser.add_argument("--teeth", type=int, metavar="N", help=tr("of a gear on this shaft"))


def _spectrum(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _add_result(parser)
    add(
        "--kind",
        choices=("amplitude", "psd", "envelope"),
        default="amplitude",
        help=tr("default: %(default)s"),
    )
    _add_frames(parser)
    add(
        "--taper",
        choices=("hann", "flat-top", "hamming", "rectangular"),
        default="hann",
        help=tr("the window function"),
    )
    add(
        "--overlap",
        type=float,
        default=0.5,
        metavar="SHARE",
        help=tr("of one frame with the next (default: %(default)s)"),
    )
    add("--frames", type=int, metavar="N", help=tr("average at most so many, spread evenly"))
    add("--peak-hold", action="store_true", help=tr("each line's highest value, not its mean"))
    either = parser.add_mutually_exclusive_group().add_argument
    either("--band", type=float, nargs=2, metavar="HZ", help=tr("the band to take the envelope of"))
    either("--find-band", action="store_true", help=tr("let the kurtogram choose it"))
    add("--rms", action="store_true", help=tr("RMS amplitudes, not peak"))
    add(
        "--scale",
        choices=("linear", "log", "db"),
        default="linear",
        help=tr("default: %(default)s"),
    )
    add("--axis", choices=("hz", "cpm", "orders"), default="hz", help=tr("default: %(default)s"))
    add(
        "--quantity",
        choices=("acceleration", "velocity", "displacement"),
        help=tr("integrate or differentiate to this"),
    )
    add(
        "--high-pass",
        type=float,
        default=2.0,
        metavar="HZ",
        help=tr("before integrating (default: 2)"),
    )
    add("--peaks", type=int, metavar="N", help=tr("print the highest peaks"))
    add("--cursor", type=float, metavar="HZ", help=tr("print the peak at this frequency"))
    add("--harmonics", action="store_true", help=tr("and its harmonics"))
    add("--sidebands", type=float, metavar="HZ", help=tr("and its sidebands, so far apart"))
    add("--baseline", type=Path, metavar="FILE", help=tr("an earlier recording to lay beneath"))
    add("--baseline-signal", metavar="PATH", help=tr("where it differs from --signal"))
    add("--baseline-rate", type=float, metavar="HZ", help=tr("where it differs from --rate"))
    _add_machine(parser)
    _add_selection(parser)


def _spectrogram(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _add_result(parser, required=True)
    add("--waterfall", action="store_true", help=tr("mean spectra, one above the other"))
    add("--lines", type=int, default=512, metavar="N", help=tr("default: %(default)s"))
    add("--columns", type=int, metavar="N", help=tr("default: 1000, or 40 for a waterfall"))
    _add_selection(parser)


def _kurtogram(parser: ArgumentParser) -> None:
    _add_result(parser)
    _add_selection(parser)


def _cepstrum(parser: ArgumentParser) -> None:
    _add_frames(parser)
    _kurtogram(parser)


def _bearing(parser: ArgumentParser) -> None:
    _add_result(parser)
    _add_machine(parser)
    _add_selection(parser, file_is_needed=False)


def _levels(parser: ArgumentParser) -> None:
    parser.add_argument("--machine", metavar="NAME", help=tr("from the catalogue, for a zone"))
    _kurtogram(parser)


def _trend(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--step", type=float, metavar="SECONDS", help=tr("default: a record, or a second"))
    add(
        "--show",
        choices=("rms", "peak", "crest", "kurtosis", "velocity_mm_s"),
        default="rms",
        help=tr("default: %(default)s"),
    )
    _levels(parser)


def _convert(parser: ArgumentParser) -> None:
    add_out(parser, "OUT.h5|wav|csv|png|svg")
    _add_selection(parser)


def _catalogue(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group().add_argument
    either(
        "--bearing",
        nargs=5,
        metavar=("NAME", "ELEMENTS", "DIAMETER", "PITCH", "DEGREES"),
        help=tr("add it, or replace one of that name"),
    )
    either("--machine", nargs=4, metavar=("NAME", "AB", "BC", "CD"), help=tr("limits in mm/s RMS"))
    either("--remove", metavar="NAME", help=tr("a bearing or a kind of machine"))


def analysis_commands() -> list[tuple[str, Callable[[ArgumentParser], None], str]]:
    return [
        (
            "convert",
            _convert,
            tr("write a signal as a native archive, a sound, a table or a picture"),
        ),
        ("spectrum", _spectrum, tr("write the averaged spectrum of one channel")),
        ("spectrogram", _spectrogram, tr("write how the spectrum changes with time")),
        ("kurtogram", _kurtogram, tr("find the band that holds the impacts")),
        ("cepstrum", _cepstrum, tr("find families of harmonics and sidebands")),
        (
            "bearing",
            _bearing,
            tr("give a bearing's fault frequencies, and check a signal for them"),
        ),
        ("levels", _levels, tr("give RMS, peak, crest factor, kurtosis and the severity zone")),
        ("trend", _trend, tr("give those levels step by step, over a file or a folder")),
        ("listen", _add_selection, tr("play a signal")),
        ("catalogue", _catalogue, tr("list or change the bearings and severity limits")),
    ]
