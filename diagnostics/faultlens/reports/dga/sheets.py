"""Diagnoses as columns for a file. Their names and codes are the same in every language."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from faultlens.core.arrays import Flags, Floats
from faultlens.core.gases import CLASSES, FAULT_GASES, GASES
from faultlens.dga.assessment import Assessment

Columns = dict[str, list[Any]]


def _numbers(values: Floats, decimals: int) -> list[Any]:
    return list(np.where(np.isfinite(values), values.round(decimals).astype(object), ""))


def _listed(flags: Flags, names: Sequence[str]) -> list[str]:
    """For each row, the names of its columns that are set."""
    patterns, places = np.unique(flags @ (1 << np.arange(len(names))), return_inverse=True)
    texts = [" ".join(own for n, own in enumerate(names) if bits >> n & 1) for bits in patterns]
    return [texts[place] for place in places.tolist()]


def _dates(times: np.ndarray) -> list[str]:
    written = np.strings.replace(times.astype(str), "T00:00:00", "")
    return list(np.where(np.isnat(times), "", written).tolist())


def diagnosis_columns(found: Assessment) -> Columns:
    samples, opinions, status = found.samples, found.opinions, found.status
    is_judged, is_graded = opinions.diagnoses >= 0, found.ieee_status > 0
    likeliest = np.array(CLASSES)[np.nan_to_num(opinions.probabilities).argmax(1)]
    has_key_gas = ~np.isnan(samples.gases[:, :5]).all(1)
    names = [own.name for own in samples.transformers]
    codes = np.array([f"{code:03}" for code in range(223)] + [""])[found.dlt_codes]
    hints = np.column_stack([found.hints_at_paper, found.hints_at_tap_changer])
    return {
        "transformer": [names[owner] for owner in samples.owners.tolist()],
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
        "pentagon_x": _numbers(found.pentagon_points[:, 0], 3),
        "pentagon_y": _numbers(found.pentagon_points[:, 1], 3),
        "ieee_status": list(np.where(is_graded, found.ieee_status.astype(object), "")),
        "high_levels": _listed(status.watch.is_over(), FAULT_GASES),
        "high_changes": _listed(status.changes.is_over(), FAULT_GASES),
        "high_rates": _listed(status.rates.is_over(), FAULT_GASES),
        "dlt_722_attention": _listed(np.array([*status.attention.values()]).T, [*status.attention]),
        "co2_over_co": _numbers(found.co2_over_co, 2),
        "hints": _listed(hints, ("paper", "tap_changer")),
        "resample_by": _dates(found.resample_by),
        **{
            f"p_{c}": _numbers(p, 4) for c, p in zip(CLASSES, opinions.probabilities.T, strict=True)
        },
        **{gas: _numbers(own, 6) for gas, own in zip(GASES, samples.gases.T, strict=True)},
    }


def fleet_columns(found: Assessment, latest: Sequence[int]) -> Columns:
    columns = {name: [own[row] for row in latest] for name, own in diagnosis_columns(found).items()}
    simulated = ["yes" if found.samples.owner(row).simulated else "no" for row in latest]
    return {"rank": list(range(1, len(latest) + 1)), **columns, "simulated": simulated}
