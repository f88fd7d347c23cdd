"""Diagnoses as columns for a file. Their names and codes are the same in every language."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Flags
from faultlens.core.context import Context
from faultlens.core.gases import CLASSES, FAULT_GASES, GASES
from faultlens.core.text import tr
from faultlens.dga.assessment import Assessment
from faultlens.reports.table_file import Column, table_file

Columns = Mapping[str, Column]
_BLOCK_ROWS = 50_000


def _listed(flags: Flags, names: Sequence[str]) -> list[str]:
    """For each row, the names of its columns that are set."""
    patterns, places = np.unique(flags @ (1 << np.arange(len(names))), return_inverse=True)
    texts = [" ".join(own for n, own in enumerate(names) if bits >> n & 1) for bits in patterns]
    return [texts[place] for place in places.tolist()]


def _dates(times: np.ndarray) -> list[str]:
    moments, places = np.unique(times, return_inverse=True)
    texts = [
        own.removesuffix("T00:00:00").replace("NaT", "") for own in moments.astype(str).tolist()
    ]
    return [texts[place] for place in places.tolist()]


def diagnosis_columns(found: Assessment) -> Columns:
    samples, opinions, status = found.samples, found.opinions, found.status
    is_judged, is_graded = opinions.diagnoses >= 0, found.ieee_status > 0
    likeliest = np.array(CLASSES)[np.nan_to_num(opinions.probabilities).argmax(1)]
    has_key_gas = ~np.isnan(samples.gases[:, :5]).all(1)
    codes = np.array([f"{code:03}" for code in range(223)] + [""])[found.dlt_codes]
    hints = np.column_stack([found.hints_at_paper, found.hints_at_tap_changer])
    return {
        "transformer": [samples.transformers[owner].name for owner in samples.owners.tolist()],
        "date": _dates(samples.times),
        "diagnosis": found.diagnoses.tolist(),
        "model": np.where(is_judged, likeliest, "").tolist(),
        "not_ruled_out": _listed(opinions.plausible, CLASSES),
        "unfamiliar": np.where(
            is_judged, np.where(opinions.is_unfamiliar, "yes", "no"), ""
        ).tolist(),
        "methods_agree": found.agreement.tolist(),
        "levels": np.select([found.is_abnormal, has_key_gas], ["abnormal", "normal"], "").tolist(),
        **{method: zones.tolist() for method, zones in found.zones.items()},
        "dlt_722_code": codes.tolist(),
        "pentagon_x": found.pentagon_points[:, 0].round(3),
        "pentagon_y": found.pentagon_points[:, 1].round(3),
        "ieee_status": list(np.where(is_graded, found.ieee_status.astype(object), "")),
        "high_levels": _listed(status.watch.is_over(), FAULT_GASES),
        "high_changes": _listed(status.changes.is_over(), FAULT_GASES),
        "high_rates": _listed(status.rates.is_over(), FAULT_GASES),
        "dlt_722_attention": _listed(np.array([*status.attention.values()]).T, [*status.attention]),
        "co2_over_co": found.co2_over_co.round(2),
        "hints": _listed(hints, ("paper", "tap_changer")),
        "resample_by": _dates(found.resample_by),
        **{f"p_{c}": p.round(4) for c, p in zip(CLASSES, opinions.probabilities.T, strict=True)},
        **{gas: own.round(6) for gas, own in zip(GASES, samples.gases.T, strict=True)},
    }


def write_diagnoses(
    found: Assessment,
    rows: Sequence[int],
    before: Columns,
    after: Columns,
    out: Path,
    context: Context,
) -> None:
    """The columns `before` and `after` have a cell for each of `rows`."""
    header = [*before, *diagnosis_columns(found[np.zeros(1, int)]), *after]
    with table_file(out, header) as table:
        for start in range(0, len(rows), _BLOCK_ROWS):
            context.progress(start / len(rows), tr("Writing the table"))
            block = slice(start, start + _BLOCK_ROWS)
            first, last = ([own[block] for own in side.values()] for side in (before, after))
            table.write_columns(
                [*first, *diagnosis_columns(found[np.array(rows[block])]).values(), *last]
            )
            table.commit()
