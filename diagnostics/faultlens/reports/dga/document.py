"""A transformer's report."""

from datetime import date

from faultlens.core.text import tr
from faultlens.reports.dga.portrait import Portrait, history_header, history_row
from faultlens.reports.figures import Table
from faultlens.reports.pdf import Diagrams, Document, Figure, Heading, Lead, Part

_MOST_SAMPLES = 40


def transformer_document(portrait: Portrait) -> Document:
    own, shown = portrait.transformer, portrait.history[:_MOST_SAMPLES]
    title = tr("Samples in µL/L (ND is below detection)")
    if len(shown) < len(portrait.history):
        title += " · " + tr(
            "the latest {count} of {total:,}", count=len(shown), total=len(portrait.history)
        )
    parts: list[Part] = [
        Lead([portrait.diagnosis, *portrait.findings]),
        *portrait.tables,
        Heading(tr("Duval's figures")),
        tr("The large dot is this sample, and the trail is those before it."),
        Diagrams(portrait.diagrams[:3]),
        Diagrams(portrait.diagrams[3:]),
    ]
    if len(portrait.history) > 1 and portrait.trends:
        parts += [Heading(tr("Trends")), *(Figure(chart, 1.15) for chart in portrait.trends)]
    parts += [
        Table(title, history_header(), [history_row(portrait.assessment, row) for row in shown]),
        tr(
            "Written on {date} with the model “{model}”. The rules follow public transcriptions, "
            "and claim conformity with no standard. A diagnosis supports an engineer's judgement, "
            "and does not replace it.",
            date=date.today(),
            model=portrait.assessment.model_name,
        ),
    ]
    warning = tr("Simulated data") if own.simulated else ""
    return Document(tr("Dissolved gases: {name}", name=own.name), portrait.facts, parts, warning)
