"""A sample's diagnosis in words."""

import math
from collections.abc import Iterable
from datetime import date

import numpy as np

from faultlens.core.gases import CLASSES, FAULT_GASES, KEY_GASES
from faultlens.core.text import listed, tr, tr_count
from faultlens.dga.assessment import Assessment
from faultlens.reports.estimates import chance


def fault_name(code: str) -> str:
    return {
        "NF": tr("No fault"),
        "PD": tr("Partial discharge"),
        "D1": tr("Low-energy discharge"),
        "D2": tr("High-energy discharge"),
        "D1/D2": tr("Discharge, of low or high energy"),
        "DT": tr("Discharge with overheating"),
        "T1": tr("Overheating below 300 °C"),
        "T2": tr("Overheating at 300 to 700 °C"),
        "T12": tr("Overheating below 700 °C"),
        "T3": tr("Overheating above 700 °C"),
        "T3-H": tr("Overheating above 700 °C, in the oil alone"),
        "T": tr("Overheating"),
        "S": tr("Stray gassing"),
        "C": tr("Overheating that may carbonise paper"),
        "O": tr("Overheating below 250 °C"),
        "ND": tr("Undetermined"),
        "": tr("No diagnosis"),
    }[code]


def with_code(code: str) -> str:
    return f"{fault_name(code)} ({code})" if code else fault_name(code)


def method_name(method: str) -> str:
    kind, _, number = method.rpartition("_")
    return {
        "iec_60599": "IEC 60599",
        "rogers": tr("Rogers"),
        "doernenburg": tr("Doernenburg"),
        "dlt_722": "DL/T 722",
    }.get(method) or (
        tr("Duval triangle {number}", number=number)
        if kind == "duval_triangle"
        else tr("Duval pentagon {number}", number=number)
    )


def status_name(status: int) -> str:
    return ("", tr("1 · normal"), tr("2 · watch"), tr("3 · act"))[status]


def amount(value: float, signed: bool = False) -> str:
    if math.isnan(value):
        return ""
    text = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.{3 if abs(value) >= 1 else 2}g}"
    return f"+{text}" if signed and value > 0 else text


def level(value: float) -> str:
    return tr("ND") if value == 0 else amount(value)


def day(time: np.datetime64) -> str:
    return "" if np.isnat(time) else str(time)[:16].replace("T00:00", "").replace("T", " ")


def resampling(found: Assessment, row: int) -> str:
    due = found.resample_by[row]
    if np.isnat(due):
        return tr_count("within {count} day", "within {count} days", int(found.resample_days[row]))
    return tr("{date}, overdue", date=day(due)) if is_overdue(found, row) else day(due)


def is_overdue(found: Assessment, row: int) -> bool:
    return bool(found.resample_by[row] < np.datetime64(date.today()))


def zone_words(found: Assessment, method: str, row: int) -> str:
    if zone := found.zones[method][row]:
        return with_code(zone) if found.is_abnormal[row] else _levels_normal()
    if not found.is_abnormal[row] and not np.isnan(found.samples.gases[row, :5]).all():
        return _levels_normal()
    if method in ("duval_triangle_4", "duval_triangle_5", "doernenburg"):
        return tr("Not applicable, or no match")
    return tr("No answer")


def _levels_normal() -> str:
    return tr("Levels normal; zone not applicable")


def _names(names: Iterable[str], chosen: Iterable[bool]) -> str:
    return listed(name for name, is_chosen in zip(names, chosen, strict=True) if is_chosen)


def _of_the_model(found: Assessment, row: int) -> list[str]:
    opinions, diagnosis = found.opinions, found.diagnoses[row]
    if opinions.diagnoses[row] < 0:
        absent = _names(KEY_GASES, np.isnan(found.samples.gases[row, : len(KEY_GASES)]))
        lines = [tr("The model needs all five key gases. Not measured: {gases}.", gases=absent)]
        return lines + [tr("This answer is Duval triangle 1's alone.")] * bool(diagnosis)
    own = CLASSES.index(diagnosis)
    lines = [tr("The model gives it {share}.", share=chance(opinions.probabilities[row, own]))]
    if own and not opinions.diagnoses[row]:
        lines.append(tr("Alone, this sample would pass for healthy, but its gases keep rising."))
    elif own and opinions.probabilities[row].argmax() == 0:
        lines.append(tr("“No fault” is likelier, but not likely enough to rely on."))
    others = [
        with_code(c) for n, c in enumerate(CLASSES) if opinions.plausible[row, n] and n != own
    ]
    if others:
        lines.append(tr("Not ruled out at 90%: {faults}.", faults=listed(others)))
    if opinions.is_unfamiliar[row]:
        lines.append(tr("This sample is unlike any that the model learnt from: trust it less."))
    return lines


def _of_the_rules(found: Assessment, row: int) -> list[str]:
    if not found.agreement[row]:
        return []
    if not found.is_abnormal[row]:
        if found.diagnoses[row] == "NF":
            return [tr("The key gases are at normal levels.")]
        return [tr("The key gases are at normal levels, so the rules do not bear this out.")]
    return [
        tr(
            "Rule methods that agree: {agreeing} of the {answering} that answer.",
            agreeing=found.agreeing[row],
            answering=found.answering[row],
        )
    ]


def _of_the_status(found: Assessment, row: int) -> list[str]:
    status, action = found.status, found.status.action.is_over(row)
    over = (
        (tr("Above the limit to act: {gases}.", gases="{gases}"), action),
        (
            tr("Above the limit to watch: {gases}.", gases="{gases}"),
            status.watch.is_over(row) & ~action,
        ),
        (tr("Rising too fast: {gases}.", gases="{gases}"), status.rates.is_over(row)),
        (
            tr("Up sharply since the sample before: {gases}.", gases="{gases}"),
            status.changes.is_over(row),
        ),
    )
    lines = [words.format(gases=_names(FAULT_GASES, own)) for words, own in over if own.any()]
    if found.hints_at_paper[row]:
        lines.append(
            tr("CO2/CO is {ratio:.1f}: paper may be involved.", ratio=found.co2_over_co[row])
        )
    if found.hints_at_tap_changer[row]:
        lines.append(tr("C2H2 far exceeds H2: oil from the tap changer may have leaked in."))
    return lines


def attention_words(found: Assessment, row: int) -> str:
    names = {
        "hydrogen": "H2",
        "hydrocarbons": tr("total hydrocarbons"),
        "acetylene": "C2H2",
        "rising": tr("their monthly rise"),
    }
    over = [names[cause] for cause, flags in found.status.attention.items() if flags[row]]
    return tr("Exceeded: {what}", what=listed(over)) if over else tr("None exceeded")


def findings(found: Assessment, row: int) -> list[str]:
    """A paragraph each: the diagnosis, the status, and what to do."""
    status = tr("IEEE status {status}.", status=status_name(found.ieee_status[row]))
    return [
        " ".join((*_of_the_model(found, row), *_of_the_rules(found, row))),
        " ".join((status, *_of_the_status(found, row))),
        tr("Next sample: {when}.", when=resampling(found, row)),
    ]


def fleet_header() -> list[str]:
    return [tr("Status"), tr("Transformer"), tr("Diagnosis"), tr("Next sample")]


def fleet_row(found: Assessment, row: int, marks_simulated: bool = True) -> list[str]:
    owner = found.samples.owner(row)
    return [
        status_name(found.ieee_status[row]),
        tr("{name} (simulated)", name=owner.name)
        if owner.simulated and marks_simulated
        else owner.name,
        fault_name(found.diagnoses[row]),
        resampling(found, row),
    ]


def import_words(added: int, known: int, removed: int, bad: int) -> str:
    counted = (
        (1, tr_count("{count} sample was added.", "{count} samples were added.", added)),
        (known, tr_count("{count} was there already.", "{count} were there already.", known)),
        (
            removed,
            tr_count(
                "{count} that you removed stays out.", "{count} that you removed stay out.", removed
            ),
        ),
        (bad, tr_count("{count} row was left out.", "{count} rows were left out.", bad)),
    )
    return " ".join(words for count, words in counted if count)
