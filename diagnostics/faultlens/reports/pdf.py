"""Headings, text, tables and charts as an A4 PDF. Its fonts are embedded, Chinese included."""

import html
import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from reportlab import platypus
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from faultlens.core.context import Context
from faultlens.core.output import replacing
from faultlens.core.text import tr
from faultlens.reports.drawing import INK, MUTED, RULE, picture, printable
from faultlens.reports.figures import Chart, Diagram, Table
from faultlens_resources import CHINESE_FONT

_MARGIN, _WIDTH = 48, A4[0] - 2 * 48 - 12
_TINT = "#eef3fa"
_NO_OTHER_FONT = "FONTNAME", (0, 0), (-1, -1), "plain"
_DPI = 170
_LONGEST_CELL = 1500  # a row must fit on a page


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Lead:
    """What a reader in a hurry must see."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Figure:
    chart: Chart
    inches_high: float = 2.2
    beneath: Sequence[Chart] = ()  # each as high, and lined up with it


@dataclass(frozen=True)
class Diagrams:
    side_by_side: Sequence[Diagram]


Part = Heading | Lead | Figure | Diagrams | Table | str


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    parts: Sequence[Part]
    warning: str = ""  # on every page


@cache
def _plain_letters() -> frozenset[int]:
    from matplotlib import get_data_path

    folder = Path(get_data_path(), "fonts", "ttf")
    files = {
        "plain": folder / "DejaVuSans.ttf",
        "bold": folder / "DejaVuSans-Bold.ttf",
        "chinese": CHINESE_FONT,
    }
    for name, file in files.items():
        pdfmetrics.registerFont(TTFont(name, str(file)))
    return frozenset(pdfmetrics.getFont("plain").face.charToGlyph)


def _text(text: str, size: float = 9, font: str = "plain", colour: str = INK, **style: Any) -> Any:
    """Users' text is escaped, since a paragraph is markup."""
    plain = _plain_letters()
    runs = (
        (is_plain, html.escape("".join(run)))
        for is_plain, run in groupby(printable(text), lambda c: ord(c) in plain)
    )
    markup = "".join(
        run if is_plain else f'<font name="chinese">{run}</font>' for is_plain, run in runs
    )
    if "<font" in markup:  # Chinese has no spaces at which to break a line
        style["wordWrap"] = "CJK"
    look = ParagraphStyle(
        "", fontName=font, fontSize=size, leading=1.35 * size, textColor=colour, **style
    )
    return platypus.Paragraph(markup, look)


def _table(table: Table) -> list[Any]:
    rows = [*([table.header] if any(table.header) else []), *table.rows]
    is_headed = len(rows) > len(table.rows)
    needs = [
        min(48, max(len(cell.encode("gb18030", "replace")) for cell in column)) + 4
        for column in zip(*rows, strict=True)
    ]
    cells = [
        [
            _text(
                cell[:_LONGEST_CELL] + "…" * (len(cell) > _LONGEST_CELL),
                8,
                colour=MUTED if (number == 0 if is_headed else place == 0) else INK,
            )
            for place, cell in enumerate(row)
        ]
        for number, row in enumerate(rows)
    ]
    style = [
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, RULE),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LEFTPADDING", (0, 0), (-1, -1), 0),
    ]
    body = platypus.Table(
        cells,
        [_WIDTH * need / sum(needs) for need in needs],
        style=[_NO_OTHER_FONT, *style],
        repeatRows=int(is_headed),
        spaceAfter=8,
    )
    return [*(_flowing(Heading(table.title)) if table.title else []), body]


def _image(png: bytes) -> list[Any]:
    image = platypus.Image(io.BytesIO(png))
    scale = min(_WIDTH / image.imageWidth, 72 / _DPI)
    image.drawWidth, image.drawHeight = scale * image.imageWidth, scale * image.imageHeight
    return [image, platypus.Spacer(0, 6)]


def _flowing(part: Part) -> list[Any]:
    if isinstance(part, Heading):
        return [
            platypus.CondPageBreak(90),
            _text(part.text, 12, "bold", spaceBefore=10, spaceAfter=4),
        ]
    if isinstance(part, Lead):
        lines = [
            [_text(line[:_LONGEST_CELL], 10.5 if n == 0 else 9, "bold" if n == 0 else "plain")]
            for n, line in enumerate(part.lines)
        ]
        style = [
            ("BACKGROUND", (0, 0), (-1, -1), _TINT),
            ("TOPPADDING", (0, 0), (0, 0), 7),
            ("BOTTOMPADDING", (0, -1), (0, -1), 7),
        ]
        return [platypus.Table(lines, [_WIDTH], style=[_NO_OTHER_FONT, *style], spaceAfter=8)]
    if isinstance(part, Figure):
        return _image(picture([part.chart, *part.beneath], "png", (8, part.inches_high), _DPI))
    if isinstance(part, Diagrams):
        across = len(part.side_by_side)
        return _image(picture(part.side_by_side, "png", (3.1 * across, 3.1), _DPI, across))
    if isinstance(part, Table):
        return _table(part) if part.rows else []
    return [_text(part, spaceAfter=5)]


def write_pdf(document: Document, path: Path, context: Context) -> None:
    story = [
        _text(document.title, 18, "bold"),
        _text(document.subtitle, 9, colour=MUTED, spaceAfter=10),
    ]
    for number, part in enumerate(document.parts):
        context.progress(number / len(document.parts), tr("Drawing the report"))
        story += _flowing(part)

    def frame(canvas: Any, template: Any) -> None:
        page = tr(
            "FaultLens · {title} · page {number}", title=document.title[:70], number=template.page
        )
        for line, height in (
            (_text(page, 7, colour=MUTED), 24),
            (_text(document.warning, 8, "bold", "#b85500"), A4[1] - 34),
        ):
            line.wrapOn(canvas, _WIDTH, 20)
            line.drawOn(canvas, _MARGIN + 6, height)

    with replacing(path) as draft:
        margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN)
        about = {
            "title": printable(document.title),
            "author": "FaultLens",
            "initialFontName": "plain",
        }
        platypus.SimpleDocTemplate(str(draft), pagesize=A4, **margins, **about).build(
            story, frame, frame
        )
