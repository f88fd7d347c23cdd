"""A report card as one HTML file, which needs no network and runs no script."""

from base64 import b64encode
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from faultlens.core.card import Card
from faultlens.core.output import replacing
from faultlens.core.text import tr
from faultlens.reports.card_content import (
    charts,
    confusion_table,
    headline,
    statements,
    study_tables,
)
from faultlens.reports.drawing import picture, printable
from faultlens.reports.figures import Table
from faultlens.reports.wording import model_card

_STYLE = """
body { font: 14px sans-serif; color: #1d2430; max-width: 66em; margin: 2em auto; padding: 0 1em; }
h2 { font-size: 1.2em; margin: 1.6em 0 0.5em; break-after: avoid; }
p { margin: 0.3em 0; }
header { background: #eef3f9; border-left: 4px solid #0072b2; padding: 0.5em 1em; }
img { max-width: 100%; }
table { border-collapse: collapse; display: block; overflow-x: auto; print-color-adjust: exact; }
th, td { border: 1px solid #d9dde3; padding: 3px 8px; text-align: right; }
th:first-child, td:first-child { text-align: left; }
"""


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes)
    child.text = printable(text)
    return child


def _add_table(body: Element, table: Table) -> None:
    _add(body, "h2", table.title)
    grid = _add(body, "table")
    head = _add(grid, "tr")
    for name in table.header:
        _add(head, "th", name)
    for number, cells in enumerate(table.rows):
        row = _add(grid, "tr")
        for column, text in enumerate(cells):
            cell = _add(row, "td", text)
            if table.shades and (shade := table.shades[number][column]):
                colour = "0 114 178" if shade > 0 else "213 94 0"
                cell.set("style", f"background: rgb({colour} / {0.1 + 0.4 * abs(shade):.2f})")


def write_card_page(card: Card, name: str, path: Path) -> None:
    page, title = Element("html"), tr("Report card of {name}", name=name)
    head, body = _add(page, "head"), _add(page, "body")
    _add(head, "meta", charset="utf-8")
    _add(head, "title", title)
    _add(head, "style", _STYLE)
    _add(body, "h1", title)
    top = _add(body, "header")
    for line in [tr("Simulated data")] * card.simulated + headline(card):
        _add(_add(top, "p"), "strong", line)
    _add(body, "h2", tr("Model"))
    for line in model_card(card.manifest).splitlines():
        _add(body, "p", line)
    _add(body, "h2", tr("What was held out"))
    for line in statements(card):
        _add(body, "p", line)
    for table in (confusion_table(card), *study_tables(card)):
        _add_table(body, table)
    _add(body, "h2", tr("Charts"))
    for chart in charts(card):
        drawn = b64encode(picture([chart], "svg")).decode()
        _add(_add(body, "p"), "img", alt=chart.title, src=f"data:image/svg+xml;base64,{drawn}")
    with replacing(path) as draft:
        text = tostring(page, encoding="unicode", method="html")
        draft.write_text(f"<!DOCTYPE html>\n{text}", encoding="utf-8")
