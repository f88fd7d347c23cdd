"""Every reader of users' files, with samples of what it reads. A file lies in FaultLens's home."""

import shutil
from contextlib import suppress
from dataclasses import replace

import numpy as np

from faultlens.core.cache import cache_path
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.language import chosen_language
from faultlens.core.numbers import parse_number
from faultlens.core.recording import Source, parse_layout
from faultlens.core.site_time import parse_duration, stated_time, zone_named
from faultlens.core.tables import TableSource
from faultlens.core.units import conversion_factor
from faultlens.io import charger_log, charger_tables, ocpp
from faultlens.io.archives import open_recording, survey
from faultlens.io.feeds.messages import decoded
from faultlens.io.gas_cases import read_case_table
from faultlens.io.gas_tables import read_sample_table
from faultlens.io.labels import read_labels
from faultlens.jobs.batch.journal import Journal
from faultlens.jobs.catalogue import EditCatalogueSpec, edit_catalogue
from faultlens.jobs.dga.models import open_gas_model
from faultlens.jobs.evidence.open_bundle import OpenBundleSpec, open_bundle
from faultlens.jobs.imports import open_file
from faultlens.jobs.models import judge_of
from faultlens.jobs.workspace.upkeep import BackupSpec, restore
from faultlens.store.gas_limits import read_limits
from faultlens.store.marks import read_marks
from faultlens.store.model_file import load_model
from faultlens.vibration.teaching import examples_of
from fuzz import samples
from fuzz.harness import Target
from support import write_archive

QUIET = Context()


def signals(path):
    for info in survey(path).signals[:3]:
        source = Source(path, info.path)
        source = source if info.sample_rate_hz else replace(source, sample_rate_hz=1000)
        with open_recording(source) as recording:
            total, channels = recording.info.total_samples, recording.channels[:4]
            for start in (0, max(0, total - 700)):
                stop = min(total, start + 700)
                assert recording.read(channels, start, stop).shape == (len(channels), stop - start)
            if info.is_stack:
                recording.record_starts_s()
            if info.is_stack and not info.snapshots:
                recording.record_labels()


def snapshots(path):
    """Beside a sound one, so that the spoilt file may cost only itself."""
    (folder := path.with_name(f"folder of {path.name}")).mkdir()
    shutil.copy(path, folder)
    samples.SNAPSHOTS["2.h5"](folder / "1.h5")
    signals(folder)


def table(read, *more):
    return lambda path: read(TableSource(path), *more, QUIET)


def text_of(path):
    return path.read_bytes().decode(errors="replace")


def message(path):
    with naming(path):  # a message has no file of its own
        decoded(path.read_bytes())


def typed(path):
    for text in text_of(path).split(","):
        conversion_factor(text, "g")
        stated_time(text, None)
        for parse in (parse_duration, zone_named, parse_layout, lambda t: parse_number(t, "x")):
            with suppress(InputError):
                parse(text)


def model(path):
    judge = judge_of(load_model(path, with_examples=True), path)
    with naming(path):
        examples_of(judge.model)
    shape = 2, judge.manifest.expects.channels, judge.manifest.expects.window_samples
    noise = np.random.default_rng(0).standard_normal(shape, np.float32)
    scores = judge.detector.score(noise, np.array([np.nan, 1500]), QUIET)
    assert set(scores.label) <= set(range(len(judge.manifest.classes)))


def gas_model(path):
    open_gas_model(path).judge(np.array([[8, 4, 2, 1, 0], [900, 260, 40, 480, 700]]))


def imports(path):
    open_file(write_archive(path.with_name("a.h5"), samples.DATA), QUIET)


def journal(path):
    shutil.copy(path, cache_path(("scan", samples.SCAN_OUT.resolve()), ".db"))
    kept = Journal(False, QUIET)
    with kept.kept_for(samples.SCAN_OUT, "terms"):
        for part, news in samples.SCAN_NEWS.items():
            recalled = kept.recall(part) or list(kept.recording(part, news))
            assert repr(recalled) == repr(news)


gases = table(read_sample_table, "", False)
TARGETS = {
    "signal-text": Target(signals, samples.SIGNAL_TEXTS),
    "signal-workbook": Target(signals, samples.SIGNAL_WORKBOOKS),
    "signal-hdf5": Target(signals, samples.SIGNAL_ARCHIVES),
    "mat": Target(signals, samples.ending("a.mat", "v4.mat", "timed.mat")),
    "numpy": Target(signals, samples.ending(".npy", ".npz")),
    "tdms": Target(signals, samples.ending(".tdms")),
    "uff": Target(signals, samples.ending(".uff", ".unv")),
    "sound": Target(signals, samples.SOUNDS),
    "snapshots": Target(snapshots, samples.SNAPSHOTS),
    "labels": Target(lambda path: read_labels(Source(path)), samples.LABELS),
    "gas-text": Target(gases, samples.GAS_TEXTS),
    "gas-workbook": Target(gases, samples.GAS_WORKBOOKS),
    "gas-hdf5": Target(gases, samples.GAS_ARCHIVES),
    "gas-cases": Target(table(read_case_table, False), samples.GAS_CASES),
    "charger-log": Target(table(charger_log.read_log), samples.CHARGER_LOGS),
    "weather": Target(table(charger_tables.read_weather), samples.WEATHER),
    "work-orders": Target(table(charger_tables.read_orders, ""), samples.ORDERS),
    "charger-list": Target(table(charger_tables.read_charger_list, ""), samples.CHARGER_LISTS),
    "ready-table": Target(table(charger_tables.read_ready_table), samples.READY),
    "fault-names": Target(lambda path: charger_log.read_faults(path, QUIET), samples.FAULT_NAMES),
    "ocpp": Target(lambda path: ocpp.frame_events(text_of(path)), samples.FRAMES),
    "mqtt": Target(message, samples.MESSAGES),
    "typed": Target(typed, samples.TYPED),
    "model": Target(model, samples.stored("version-3/taught.flmodel")),
    "network": Target(
        model, samples.stored("version-2/ensemble.flmodel", "version-1/rig.flmodel"), True
    ),
    "gas-model": Target(gas_model, samples.stored("gas-model-1/adapted.flgas")),
    "bundle": Target(
        lambda path: open_bundle(OpenBundleSpec(path.with_name("workspace"), path), QUIET),
        samples.stored("version-3/evidence.flbundle"),
    ),
    "backup": Target(
        lambda path: restore(BackupSpec(path.with_name("workspace"), path), QUIET),
        samples.stored("version-3/workspace.flbackup", "workspace-3/workspace.flbackup"),
    ),
    "journal": Target(journal, samples.JOURNALS),
    "marks": Target(
        lambda path: read_marks(),
        {"marks.json": (samples.STORED / "version-1/marks.json").read_bytes()},
    ),
    "catalogue": Target(lambda path: edit_catalogue(EditCatalogueSpec(), QUIET), samples.CATALOGUE),
    "imports": Target(imports, samples.IMPORTS),
    "language": Target(lambda path: chosen_language(), samples.LANGUAGE),
    "gas-limits": Target(read_limits, samples.GAS_LIMITS),
}
