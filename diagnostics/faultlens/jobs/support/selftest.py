"""Proving an installation. Each step does real work on made-up data whose answer is known."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from faultlens.core.analysis import Selection
from faultlens.core.context import Context
from faultlens.core.errors import Cancelled, InputError
from faultlens.core.language import VARIABLE, language
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.core.tables import TableSource
from faultlens.core.text import tr
from faultlens.core.verdicts import Status
from faultlens.jobs import runner
from faultlens.jobs.analysis.spectrum import SpectrumSpec, spectrum
from faultlens.jobs.chargers.files import FleetFiles
from faultlens.jobs.chargers.forecasting import ForecastSpec, Plan, forecast_from_files
from faultlens.jobs.dga.diagnose import DiagnoseSpec, GasTable, diagnose
from faultlens.jobs.dga.exports import ExportSpec, write_reports
from faultlens.jobs.info import list_signals
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.jobs.train import TrainSpec, train
from faultlens.reports.table_file import write_table

_RATE_HZ, _SECONDS = 8000, 8
_HUM_HZ, _HUM_PEAK = 120, 1.5
_TONES_HZ = {"healthy": 0, "whine": 1500, "stranger": 2900}
_WINDOW_S = 120.0  # a first start may have fonts to list and antivirus to wait for
_HOT_OIL = {"H2": 270, "CH4": 700, "C2H6": 210, "C2H4": 2060, "C2H2": 25}


@dataclass(frozen=True)
class Proof:
    step: str
    seconds: float
    failure: str


def _expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise InputError(tr("gave {found}, and should give {wanted}.", found=found, wanted=wanted))


def _record(folder: Path, state: str, seed: int) -> Source:
    from faultlens.io.hdf5.native import write_continuous

    turns = 2 * np.pi * np.arange(_SECONDS * _RATE_HZ) / _RATE_HZ
    signal = _HUM_PEAK * np.sin(_HUM_HZ * turns) + np.sin(_TONES_HZ[state] * turns)
    signal += np.random.default_rng(seed).normal(0, 0.1, len(turns))
    file = folder / f"{state}-{seed}.h5"
    write_continuous(file, (1, len(signal)), [signal[None]], {"sample_rate_hz": _RATE_HZ})
    return Source(file)


def _archive(folder: Path) -> None:
    (info,) = list_signals(_record(folder, "healthy", 0), Context())
    _expect((info.total_samples, info.sample_rate_hz), (_SECONDS * _RATE_HZ, _RATE_HZ))


def _sine(folder: Path) -> None:
    spec = SpectrumSpec(Selection(_record(folder, "healthy", 1)), resolution_hz=1)
    found = spectrum(spec, Context())
    peak = found.amplitude.argmax()
    measured = round(float(found.frequencies_hz[peak])), round(float(found.amplitude[peak]), 2)
    _expect(measured, (_HUM_HZ, _HUM_PEAK))


def _training(folder: Path) -> None:
    rows = [(_record(folder, state, 2).file.name, state) for state in ("healthy", "whine")]
    write_table(labels := folder / "labels.csv", ("file", "label"), rows)
    manifest = train(TrainSpec(Source(labels), folder / "default.flmodel"), Context())
    _expect(len(manifest.classes), len(rows))


def _network(folder: Path) -> None:
    spec = TrainSpec(Source(folder / "labels.csv"), folder / "vae.flmodel", Recipe("vae", steps=20))
    outcome = runner.run_in_child(train, spec, Context())
    if isinstance(outcome, runner.Failed):
        raise InputError(outcome.message)
    _expect(spec.out.exists(), True)


def _scanning(folder: Path) -> None:
    for state, wanted in (("whine", Status.KNOWN), ("stranger", Status.UNKNOWN)):
        spec = ScanSpec((_record(folder, state, 3),), folder / "default.flmodel")
        counts = scan(spec, Context()).counts
        _expect(max(counts, key=counts.__getitem__).name, wanted.name)


def _gas_spec(folder: Path) -> DiagnoseSpec:
    if not (workbook := folder / "gases.xlsx").exists():
        write_table(workbook, list(_HOT_OIL), [_HOT_OIL.values()])
    return DiagnoseSpec(GasTable(TableSource(workbook)))


def _gases(folder: Path) -> None:
    found = diagnose(_gas_spec(folder), Context())
    _expect([*found.diagnoses.tolist(), *found.zones["duval_triangle_1"].tolist()], ["T3", "T3"])


def _forecast(folder: Path) -> None:
    """Of eight chargers, one trips every few days."""
    days = np.datetime64("2024-01-01") + np.arange(120)
    rows = [(f"C{n % 8}", str(day), "boot") for n, day in enumerate(days)]
    rows += [("C5", str(day), "trip") for day in days[::3]]
    write_table(log := folder / "alarms.csv", ("charger", "time", "event"), rows)
    (faults := folder / "faults.txt").write_text("trip")
    files = FleetFiles((("log", TableSource(log)),), faults)
    found = forecast_from_files(ForecastSpec(files, Plan(looks_back=False)), Context())
    _expect(found.forecast.outlooks[0].charger, "C5")


def _window(folder: Path) -> None:
    picture, archive = folder / "window.png", _record(folder, "healthy", 4).file
    ended = subprocess.run(
        [sys.executable, "-P", "-m", "faultlens_desktop", archive, "--picture", picture],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=_WINDOW_S,
        check=False,
    )
    if ended.returncode:
        raise InputError(ended.stderr.strip()[-600:] or f"exit {ended.returncode}")
    _expect(picture.read_bytes()[1:4], b"PNG")


def _report(folder: Path) -> None:
    spec = ExportSpec(diagnose(_gas_spec(folder), Context()), [0], folder / "report.pdf")
    written = write_reports(spec, Context()).read_bytes()
    _expect((written[:4], b"/Image" in written), (b"%PDF", True))


@contextmanager
def _apart() -> Iterator[Path]:
    """A home of its own, so that it neither touches nor depends on the user's."""
    before = dict(os.environ)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ |= {"FAULTLENS_HOME": str(Path(folder, "home")), VARIABLE: language()}
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ.update(before)


def selftest(_: None, context: Context) -> list[Proof]:
    steps: dict[str, Callable[[Path], None]] = {
        tr("Reading an archive"): _archive,
        tr("Measuring a known sine"): _sine,
        tr("Training the default model"): _training,
        tr("Training a network"): _network,
        tr("Scanning"): _scanning,
        tr("Diagnosing a gas sample"): _gases,
        tr("Forecasting charger faults"): _forecast,
        tr("Drawing the window"): _window,
        tr("Writing a PDF"): _report,
    }
    proofs = []
    with _apart() as folder:
        for number, (name, step) in enumerate(steps.items()):
            context.progress(number / len(steps), name)
            began = time.monotonic()
            outcome = runner.run(lambda own, _: own(folder), step, context)
            if isinstance(outcome, runner.Stopped):
                raise Cancelled
            failure = outcome.message if isinstance(outcome, runner.Failed) else ""
            proofs.append(Proof(name, time.monotonic() - began, failure))
    return proofs
