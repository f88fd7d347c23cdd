"""The ranking, the work list, the backtest's report and a timeline, as files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.fleet import WEATHER_KINDS, iso_date
from faultlens.core.forecasts import Forecast, Outlook, Study, Timeline
from faultlens.core.text import listed, tr
from faultlens.reports.chargers import wording
from faultlens.reports.chargers.backtest_charts import backtest_charts
from faultlens.reports.chargers.timeline_charts import timeline_charts
from faultlens.reports.estimates import chance
from faultlens.reports.figures import Chart, Table
from faultlens.reports.table_file import write_table

RANKING_COLUMNS = (
    "charger",
    "date",
    "risk",
    "state",
    "site",
    "days_since_fault",
    "maintenance_index",
    "environment_index",
    "combined_index",
    "simulated",
    "reasons",
)
_NEXT_IN_LINE = 10  # of each group, after those to be visited


def _is_pdf(path: Path) -> bool:
    return path.suffix.casefold() == ".pdf"


def _warning(simulated: bool) -> str:
    return tr("Simulated data") if simulated else ""


def _indices(outlook: Outlook) -> tuple[float | None, ...]:
    return outlook.maintenance_index, outlook.environment_index, outlook.combined_index


def ranking_row(outlook: Outlook, forecast: Forecast) -> list[object]:
    return [
        outlook.charger,
        "" if forecast.day is None else iso_date(forecast.day),
        float(f"{np.float32(outlook.risk):.7g}"),
        "" if forecast.day is None else "failing" if outlook.failing else "quiet",
        outlook.site,
        outlook.days_since_fault,
        *(None if index is None else round(index, 3) for index in _indices(outlook)),
        int(forecast.simulated),
        "; ".join(wording.reasons(outlook)),
    ]


def write_ranking(forecast: Forecast, path: Path) -> None:
    write_table(
        path, RANKING_COLUMNS, (ranking_row(outlook, forecast) for outlook in forecast.outlooks)
    )


def group_table(forecast: Forecast, failing: bool, visits: int, more: int = _NEXT_IN_LINE) -> Table:
    own = [(n, o) for n, o in enumerate(forecast.outlooks, 1) if o.failing == failing]
    shown = own[: sum(rank <= visits for rank, _ in own) + more]
    header = tr("Visit"), tr("Charger"), tr("Site"), tr("Risk"), tr("Last fault"), tr("Index")
    rows = [
        (
            str(rank) if rank <= visits else "",
            outlook.charger,
            outlook.site,
            chance(outlook.risk),
            wording.last_fault(outlook) if forecast.day is not None else "",
            wording.index_words(outlook.combined_index) if outlook.combined_index else "",
            listed(wording.reasons(outlook), "clauses"),
        )
        for rank, outlook in shown
    ]
    filled = [n for n in range(len(header) + 1) if any(row[n] for row in rows)]
    title = wording.group_name(failing, forecast)
    if len(shown) < len(own):
        title = tr(
            "{group}: the first {shown:,} of {all:,}", group=title, shown=len(shown), all=len(own)
        )
    names = *header, tr("Why")
    return Table(title, [names[n] for n in filled], [[row[n] for n in filled] for row in rows])


def write_work_list(study: Study, visits: int, path: Path, context: Context) -> None:
    """The riskiest chargers are numbered as visits, whichever group they are in."""
    forecast = study.forecast
    if not _is_pdf(path):
        ranked = sorted(enumerate(forecast.outlooks, 1), key=lambda pair: not pair[1].failing)
        rows = ([n if n <= visits else None, *ranking_row(own, forecast)] for n, own in ranked)
        write_table(path, ("visit", *RANKING_COLUMNS), rows)
        return
    from faultlens.reports.pdf import Document, Lead, Part, write_pdf

    lead = [wording.headline(forecast), wording.visits_sentence(study.backtest, visits)]
    parts: list[Part] = [
        Lead([*lead, *wording.narrowings(forecast)]),
        *(group_table(forecast, failing, visits) for failing in (True, False)),
    ]
    if forecast.factors:
        parts.append(
            tr("The index is what maintenance and weather do to the odds of a fault: ×1 is usual.")
        )
    document = Document(
        tr("Chargers to visit"), wording.meaning(forecast), parts, _warning(forecast.simulated)
    )
    write_pdf(document, path, context)


def write_backtest_report(study: Study, visits: int, path: Path, context: Context) -> None:
    from faultlens.reports.pdf import Document, Figure, Lead, Part, write_pdf

    if (backtest := study.backtest) is None:
        raise InputError(
            tr("{file}: no day's outcome is known yet, so there is no report.", file=path)
        )
    parts: Sequence[Part] = (
        Lead([wording.visits_sentence(backtest, visits), wording.backtest_span(backtest)]),
        wording.score_table(backtest),
        wording.how_to_read_scores(),
        *(Figure(chart, 1.6) for chart in backtest_charts(backtest)),
    )
    title, subtitle = tr("Backtest of the charger forecasts"), wording.meaning(study.forecast)
    write_pdf(Document(title, subtitle, parts, _warning(backtest.simulated)), path, context)


def _as_a_strip(chart: Chart) -> Chart:
    """Its upright axis says what it shows."""
    series = [replace(own, name="") for own in chart.series]
    return replace(chart, title="", x=replace(chart.x, name=""), series=series)


def write_timeline(line: Timeline, simulated: bool, path: Path, context: Context) -> None:
    if _is_pdf(path):
        from faultlens.reports.pdf import Document, Figure, write_pdf

        first, *others = map(_as_a_strip, timeline_charts(line, WEATHER_KINDS))
        parts = [Figure(first, 1.6, others)]
        write_pdf(Document(line.charger, tr("Timeline"), parts, _warning(simulated)), path, context)
        return
    columns = line.risk.round(5), *line.counts.values(), *line.weather.T
    cells = ([None if value != value else value for value in own.tolist()] for own in columns)
    rows = zip(map(iso_date, line.days), *cells, strict=True)
    write_table(path, ("date", "risk", *line.counts, *WEATHER_KINDS), rows)
