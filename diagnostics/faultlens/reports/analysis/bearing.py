"""A bearing's frequencies, and the check's answer with its evidence."""

from dataclasses import replace

import numpy as np

from faultlens.core.findings import FAINT_DB, BearingCheck, FaultEvidence
from faultlens.core.machinery import Bearing
from faultlens.core.text import listed, tr
from faultlens.reports.analysis.common import band_words
from faultlens.reports.analysis.spectrum import SpectrumLook, machine_orders, spectrum_analysis
from faultlens.reports.figures import Analysis, Table


def frequency_table(bearing: Bearing | None, teeth: int | None, rpm: float | None) -> Table:
    meanings = {
        "BPFO": tr("outer race"),
        "BPFI": tr("inner race"),
        "BSF": tr("element spin"),
        "FTF": tr("cage"),
        "GMF": tr("gear mesh"),
    }
    rows = [
        [f"{name} ({meanings[name]})", f"{order:.4f}", f"{order * rpm / 60:.3f}" if rpm else ""]
        for name, order in machine_orders(bearing, teeth).items()
    ]
    return Table(tr("Fault frequencies"), ["", tr("Orders"), "Hz" if rpm else ""], rows)


def _part(evidence: FaultEvidence) -> str:
    return {"outer": tr("Outer race"), "inner": tr("Inner race"), "element": tr("Rolling element")}[
        evidence.fault
    ]


def _answer(check: BearingCheck) -> str:
    if check.named:
        return tr("Fault found: {parts}.", parts=listed(map(_part, check.named)))
    if check.evidence[0].score_db >= FAINT_DB:
        return tr(
            "No fault is named. Some lines show, but no more than a healthy bearing can give."
        )
    return tr("No fault is named. No fault frequency stands out.")


def _evidence(each: FaultEvidence) -> str:
    return tr(
        "{part}: {score:.0f} dB. At {found:.2f} Hz ({expected:.2f} expected), its first harmonics "
        "stand {heights} dB above the floor, in {band}.",
        part=_part(each),
        score=each.score_db,
        found=each.found_hz,
        expected=each.expected_hz,
        heights=listed(f"{height:.0f}" for height in each.harmonics_db),
        band=band_words(each.band_hz),
    )


def bearing_analysis(check: BearingCheck) -> Analysis:
    top_hz = 3.6 * max(each.expected_hz for each in check.evidence)
    envelope, shown = check.envelope, check.envelope.frequencies_hz <= top_hz
    parts = ("frequencies_hz", "amplitude", "density", "is_doubled")
    envelope = replace(envelope, **{name: getattr(envelope, name)[shown] for name in parts})
    chart = spectrum_analysis(envelope, SpectrumLook(bearing=check.bearing)).chart
    rows = [
        (
            e.fault,
            int(e in check.named),
            *np.round([e.score_db, e.expected_hz, e.found_hz, *e.harmonics_db, *e.band_hz], 3),
        )
        for e in check.evidence
    ]
    basis = tr(
        "For {count} elements of {element:g} on a pitch diameter of {pitch:g}, at {rpm:g} rpm.",
        count=check.bearing.elements,
        element=check.bearing.element_diameter,
        pitch=check.bearing.pitch_diameter,
        rpm=check.rpm,
    )
    header = "fault named score_db expected_hz found_hz first_db second_db third_db low_hz high_hz"
    columns = dict(zip(header.split(), map(np.array, zip(*rows, strict=True)), strict=True))
    return Analysis(chart, columns, [_answer(check), *map(_evidence, check.evidence), basis])
