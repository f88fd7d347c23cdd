"""All that is shown of one sample and its transformer: in the window, a report or a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultlens.core.gases import CLASSES, FAULT_GASES, GASES, Transformer
from faultlens.core.text import tr
from faultlens.dga.assessment import VOTERS, Assessment
from faultlens.reports.dga import wording
from faultlens.reports.dga.duval_diagrams import duval_diagrams
from faultlens.reports.dga.trends import trend_charts
from faultlens.reports.estimates import chance
from faultlens.reports.figures import Chart, Diagram, Table


@dataclass(frozen=True)
class Portrait:
    assessment: Assessment
    row: int
    history: Sequence[int]  # the transformer's rows, the latest first
    facts: str
    findings: Sequence[str]
    tables: Sequence[Table]
    diagrams: Sequence[Diagram]
    trends: Sequence[Chart]

    @property
    def transformer(self) -> Transformer:
        return self.assessment.samples.owner(self.row)

    @property
    def is_dated(self) -> bool:
        return not np.isnat(self.assessment.samples.times[self.row])

    @property
    def diagnosis(self) -> str:
        return wording.with_code(self.assessment.diagnoses[self.row])


def _methods(found: Assessment, row: int) -> Table:
    def verdict(method: str) -> str:
        if method in VOTERS and found.is_abnormal[row] and found.zones[method][row]:
            return tr("agrees") if found.fits(method, row) else tr("differs")
        return ""

    rows = [
        [wording.method_name(method), wording.zone_words(found, method, row), verdict(method)]
        for method in found.zones
    ]
    if found.is_abnormal[row] and (code := found.dlt_codes[row]) >= 0:
        rows[-1][1] = tr("Code {code:03}: {fault}", code=code, fault=rows[-1][1])
    rows.append([tr("DL/T 722 attention values"), wording.attention_words(found, row), ""])
    if np.isfinite(carbon := found.co2_over_co[row]):
        rows.append(["CO2/CO", f"{carbon:.1f}", ""])
    return Table(tr("The rules"), (tr("Method"), tr("Answer"), ""), rows)


def _probabilities(found: Assessment, row: int) -> list[Table]:
    shares, plausible = found.opinions.probabilities[row], found.opinions.plausible[row]
    rows = [
        (
            wording.with_code(CLASSES[n]),
            chance(shares[n]),
            tr("not ruled out") if plausible[n] else "",
        )
        for n in np.argsort(-shares)
    ]
    header = tr("Fault"), tr("Probability"), tr("At 90%")
    return [Table(tr("The model"), header, rows)] if np.isfinite(shares).all() else []


def _gases(found: Assessment, row: int) -> Table:
    status, rows, shades = found.status, [], []
    for n, gas in enumerate(FAULT_GASES):
        if np.isnan(level := status.watch.values[row, n]):
            continue
        checks = status.watch, status.changes, status.rates
        values = [
            wording.level(level),
            *(wording.amount(c.values[row, n], True) for c in checks[1:]),
        ]
        limits = [wording.amount(check.limits[row, n]) for check in checks]
        limits[0] += f" / {wording.amount(status.action.limits[row, n])}"
        cells, tints = [gas], [0.0]
        for value, limit, check in zip(values, limits, checks, strict=True):
            is_over = bool(check.is_over(row)[n])
            cells += [value + " ▲" * is_over, limit if value else ""]
            tints += [-0.5 * is_over, 0]
        rows.append(cells)
        shades.append(tints)
    header = (
        tr("Gas"),
        tr("Level"),
        tr("Watch / act"),
        tr("Change"),
        tr("Limit"),
        tr("Rate a year"),
        tr("Limit"),
    )
    return Table(tr("Gases in µL/L (▲ is over its limit)"), header, rows, shades)


def _facts(found: Assessment, row: int) -> str:
    own, sampled = found.samples.owner(row), wording.day(found.samples.times[row])
    degassed = np.array(own.degassed_at[-3:], "datetime64[s]")
    is_known = not np.isnan(found.samples.gases[row, -2:]).any()
    oxygen = tr("low O2/N2") if found.status.is_low_in_oxygen[row] else tr("high O2/N2")
    facts = (
        tr("Sampled {date}", date=sampled) if sampled else tr("Undated sample"),
        own.built_year and tr("built {year}", year=int(own.built_year)),
        own.voltage_kv and f"{own.voltage_kv:g} kV",
        oxygen if is_known else tr("O2/N2 unknown, so taken as high"),
        *(tr("degassed {date}", date=wording.day(moment)[:10]) for moment in degassed),
    )
    return " · ".join(str(fact) for fact in facts if fact)


def history_header() -> list[str]:
    return [tr("Status"), tr("Sampled"), tr("Fault"), *GASES]


def history_row(found: Assessment, row: int) -> list[str]:
    return [
        wording.status_name(found.ieee_status[row]),
        wording.day(found.samples.times[row]),
        str(found.diagnoses[row]),
        *map(wording.level, found.samples.gases[row].tolist()),
    ]


def portrait_of(found: Assessment, row: int) -> Portrait:
    own = np.flatnonzero(found.samples.owners == found.samples.owners[row])
    rows = own[found.samples[own].in_order()]
    so_far = rows[: int((rows == row).argmax()) + 1]
    return Portrait(
        found,
        row,
        rows[::-1].tolist(),
        _facts(found, row),
        wording.findings(found, row),
        [_gases(found, row), *_probabilities(found, row), _methods(found, row)],
        duval_diagrams(found, so_far),
        trend_charts(found, rows),
    )
