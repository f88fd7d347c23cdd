"""A report card as one HTML file, which needs no network and runs no script."""

from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from faultlens.core.card import Card
from faultlens.core.output import replacing
from faultlens.core.text import tr
from faultlens.reports.card_content import charts, confusion_table, statements, study_tables
from faultlens.reports.figures import Table
from faultlens.reports.svg import add, picture
from faultlens.reports.wording import model_card

_STYLE = """
body { font: 14px sans-serif; color: #1d2430; margin: 2em; }
p { margin: 0.3em 0; }
table { border-collapse: collapse; }
th, td { border: 1px solid #d9dde3; padding: 3px 8px; text-align: right; }
th:first-child, td:first-child { text-align: left; }
"""


def _add_table(body: Element, table: Table) -> None:
    add(body, "h2", table.title)
    grid = add(body, "table")
    head = add(grid, "tr")
    for name in table.header:
        add(head, "th", name)
    for number, cells in enumerate(table.rows):
        row = add(grid, "tr")
        for column, text in enumerate(cells):
            cell = add(row, "td", text)
            if table.shades and (shade := table.shades[number][column]):
                colour = "0 114 178" if shade > 0 else "213 94 0"
                cell.set("style", f"background: rgb({colour} / {0.1 + 0.4 * abs(shade):.2f})")


def write_card_page(card: Card, name: str, path: Path) -> None:
    page, title = Element("html"), tr("Report card of {name}", name=name)
    head, body = add(page, "head"), add(page, "body")
    add(head, "meta", charset="utf-8")
    add(head, "title", title)
    add(head, "style", _STYLE)
    add(body, "h1", title)
    for line in model_card(card.manifest).splitlines():
        add(body, "p", line)
    add(body, "h2", tr("What was held out"))
    for line in statements(card):
        add(body, "p", line)
    for table in (confusion_table(card), *study_tables(card)):
        _add_table(body, table)
    add(body, "h2", tr("Charts"))
    body.extend(picture([chart]) for chart in charts(card))
    with replacing(path) as draft:
        text = tostring(page, encoding="unicode", method="html")
        draft.write_text(f"<!DOCTYPE html>\n{text}", encoding="utf-8", errors="backslashreplace")
