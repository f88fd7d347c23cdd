"""Forecasts and backtests in a planner's words."""

from collections.abc import Sequence
from datetime import datetime

from faultlens.core.fleet import LEVEL_MARK, QUIET_DAYS, Method, iso_date
from faultlens.core.forecasts import (
    ENVIRONMENT_FACTORS,
    HANDLING_HOURS,
    MAINTENANCE_FACTORS,
    PAST_DAYS,
    RECENT_DAYS,
    REPAIR_HOURS,
    Backtest,
    Forecast,
    Interval,
    Outlook,
    Reason,
)
from faultlens.core.text import listed, tr, tr_count
from faultlens.reports.estimates import with_interval
from faultlens.reports.figures import Table
from faultlens.store.workspace.fleets import Import, KeptFleet

_FEW_FAULTS = 30


def method_name(method: Method) -> str:
    return {
        "hazard": tr("Hazard and XGBoost"),
        "recent": tr("Recent faults"),
        "xgboost": tr("XGBoost alone"),
        "dbm": tr("DBM and XGBoost"),
    }[method]


def part_name(part: str) -> str:
    return {
        "log": tr("Alarm or status log"),
        "weather": tr("Weather"),
        "orders": tr("Work orders"),
        "listed": tr("Charger list"),
        "table": tr("Ready table with a failure label"),
    }[part]


def factor_name(factor: str) -> str:
    return {
        "handling": tr("Timely handling"),
        "repair": tr("Timely repair"),
        "quality": tr("Hardware quality"),
        "outage": tr("Hours of outage"),
        "wind": tr("Wind"),
        "precipitation": tr("Rain"),
        "snow": tr("Snow"),
        "temperature": tr("Temperature"),
    }[factor]


def group_name(failing: bool, forecast: Forecast) -> str:
    if forecast.day is None:
        return tr("Chargers by risk")
    return tr("Already failing") if failing else tr("Quiet now, by risk")


def index_words(index: float | None) -> str:
    return "–" if index is None else f"×{index:.2f}"


def last_fault(outlook: Outlook) -> str:
    if (days := outlook.days_since_fault) is None:
        return tr("none")
    return tr_count("{count} day ago", "{count} days ago", days) if days else tr("that day")


def _reason(reason: Reason) -> str:
    span = PAST_DAYS if reason.topic.endswith("history") else RECENT_DAYS
    days = tr("on {count} of the last {span} days", count=round(reason.fact), span=span)
    share, fact = f"{reason.fact:.0%}", reason.fact
    match reason.topic:
        case "faults" | "fault_history":
            return tr("Faults {days}", days=days)
        case "repeats":
            return tr("Faults keep coming back")
        case "event" | "event_history":
            return tr("“{event}” {days}", event=reason.name, days=days)
        case "activity" | "activity_history":
            return tr("Other events {days}", days=days)
        case "uncleared":
            return tr("Nothing logged since its last fault")
        case "new":
            return tr("New, with little record to go by")
        case "site":
            return tr("Recent faults at other chargers of its site")
        case "handling":
            return tr("{share} of orders handled in {hours} h", share=share, hours=HANDLING_HOURS)
        case "repair":
            return tr("{share} of orders repaired in {hours} h", share=share, hours=REPAIR_HOURS)
        case "quality":
            return tr("The quality of its hardware")
        case "outage":
            return tr("Recent power outages in its area")
        case "column":
            return (
                reason.name
                if LEVEL_MARK in reason.name and fact == 1
                else f"{reason.name}: {fact:g}"
            )
    return tr("{factor} lately about {value:.3g}", factor=factor_name(reason.topic), value=fact)


def reasons(outlook: Outlook) -> list[str]:
    return list(map(_reason, outlook.reasons)) or [tr("Nothing stands out")]


def headline(forecast: Forecast) -> str:
    at_risk = sum(map(forecast.is_at_risk, forecast.group(False)))
    chargers = tr_count("{count} charger", "{count} chargers", len(forecast.outlooks))
    if forecast.day is None:
        return tr("{chargers}: {at_risk:,} at risk.", chargers=chargers, at_risk=at_risk)
    return tr(
        "{chargers} on {date}: {failing:,} already failing, {at_risk:,} quiet but at risk.",
        chargers=chargers,
        date=iso_date(forecast.day),
        failing=len(forecast.group(True)),
        at_risk=at_risk,
    )


def meaning(forecast: Forecast) -> str:
    if forecast.day is None:
        return tr("Risk is the chance of failure, from a model that did not see that row's label.")
    return tr_count(
        "Risk is the chance of a fault on the next day. Quiet is {quiet} days with no fault.",
        "Risk is the chance of a fault in the next {count} days. Quiet is {quiet} days with no "
        "fault.",
        forecast.horizon_days,
        quiet=QUIET_DAYS,
    )


def narrowings(forecast: Forecast) -> list[str]:
    """What the forecast had to do without."""
    lines, given = [], set(forecast.factors)
    if not given & set(ENVIRONMENT_FACTORS):
        lines.append(tr("No weather covers this day, so there is no environment index."))
    if not given & set(MAINTENANCE_FACTORS):
        lines.append(tr("No maintenance data could be used, so there is no maintenance index."))
    elif absent := [factor_name(f).lower() for f in MAINTENANCE_FACTORS if f not in given]:
        lines.append(tr("The maintenance index lacks {factors}.", factors=listed(absent)))
    if forecast.faults_learnt_from < _FEW_FAULTS:
        lines.append(tr("There are few faults to learn from, so the risks are rough."))
    return lines


def visits_sentence(backtest: Backtest | None, visits: int) -> str:
    if not backtest or len(caught := backtest.scores[0].caught) < 2:
        return tr("The log is too short, or has too few faults, to say what visits would catch.")
    visits = min(visits, len(caught) - 1)
    share, chance = f"{caught[visits]:.0%}", f"{backtest.caught_by_chance[visits]:.0%}"
    if backtest.first_day is None:
        return tr_count(
            "With {count} visit you would have caught {share} of failures.",
            "With {count} visits you would have caught {share} of failures.",
            visits,
            share=share,
        )
    return tr_count(
        "With {count} visit a week you would have caught {share} of faults ({chance} by chance).",
        "With {count} visits a week you would have caught {share} of faults ({chance} by chance).",
        visits,
        share=share,
        chance=chance,
    )


def backtest_span(backtest: Backtest) -> str:
    counts = {"rows": backtest.rows, "share": backtest.positives / backtest.rows}
    if backtest.first_day is None or backtest.last_day is None:
        return tr("{rows:,} rows, {share:.1%} failed, each fifth held out in turn.", **counts)
    return tr(
        "{rows:,} charger-days from {first} to {last}, {share:.1%} followed by a fault.",
        first=iso_date(backtest.first_day),
        last=iso_date(backtest.last_day),
        **counts,
    )


def _interval(own: Interval | None, sign: str = "") -> str:
    return with_interval(*own, f"{sign}.3f") if own else "–"


def how_to_read_scores() -> str:
    return tr(
        "Average precision and AUC are 1 at best. By chance, the first is the share with a fault "
        "and the second is 0.5. Calibration error is how far the risks are off."
    )


def score_table(backtest: Backtest) -> Table:
    header = (
        tr("Method"),
        tr("Average precision"),
        tr("Over the baseline"),
        tr("AUC"),
        tr("AUC when quiet"),
        tr("Accuracy at 50%"),
        tr("Calibration error"),
    )
    rows = [
        (
            method_name(score.method),
            _interval(score.average_precision),
            _interval(score.gain, "+"),
            _interval(score.auc),
            _interval(score.quiet_auc),
            f"{score.accuracy:.1%}",
            f"{score.calibration_error:.3f}",
        )
        for score in backtest.scores
    ]
    return Table(tr("Scores, with 95% intervals by charger"), header, rows)


def fleet_state(fleet: KeptFleet) -> str:
    if fleet.forecast_id is None:
        return tr("No forecast yet")
    words = tr(
        "{failing:,} of {chargers:,} chargers failing, {at_risk:,} more at risk",
        **{name: getattr(fleet, name) for name in ("failing", "chargers", "at_risk")},
    )
    if fleet.day is None:
        words = tr("{count:,} of {all:,} chargers at risk", count=fleet.at_risk, all=fleet.chargers)
    return words if fleet.is_current else tr("{state}, before the last import", state=words)


def imported(fleet: str, entries: Sequence[Import]) -> str:
    lines = (
        tr(
            "{file}: {added:,} of {rows:,} rows are new to “{fleet}”.",
            file=entry.file,
            added=entry.added,
            rows=entry.rows,
            fleet=fleet,
        )
        for entry in entries
    )
    return "\n".join(lines) or tr("The faults of “{fleet}” are set.", fleet=fleet)


def undone(fleet: str, entry: Import) -> str:
    return tr("{file}: is no longer part of “{fleet}”.", file=entry.file, fleet=fleet)


def import_header() -> list[str]:
    return [tr("Imported"), tr("Kind"), tr("Rows"), tr("New rows"), tr("File")]


def import_row(entry: Import) -> list[str]:
    when = f"{datetime.fromtimestamp(entry.time):%Y-%m-%d %H:%M}"
    return [when, part_name(entry.part), f"{entry.rows:,}", f"{entry.added:,}", entry.file]
