"""Material Design icons, drawn from the font that QtAwesome ships.

Importing QtAwesome itself would take a third of the start-up, and it paints in Python every time.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPainter, QPixmap, QRawFont

_EM = 512  # the font's own units
_SHARE = 0.875  # of the square, as some glyphs overhang


@cache
def _font() -> tuple[QRawFont, dict[str, str]]:
    package = find_spec("qtawesome")
    assert package
    assert package.origin
    folder = Path(package.origin).parent / "fonts"
    (font,), (codes,) = (folder.glob(f"materialdesignicons6-*.{end}") for end in ("ttf", "json"))
    unhinted = QFont.HintingPreference.PreferNoHinting
    return QRawFont(str(font), _EM, unhinted), json.loads(codes.read_bytes())


@cache
def pixmap(name: str, colour: str, size: int) -> QPixmap:
    font, codes = _font()
    (glyph,) = font.glyphIndexesForString(chr(int(codes[name], 16)))
    ratio = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    picture = QPixmap(side := round(size * ratio), side)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(scale := _SHARE * side / _EM, scale)
        painter.translate(-_EM / 2, (font.ascent() - font.descent()) / 2)
        painter.fillPath(font.pathForGlyph(glyph), QColor(colour))
    picture.setDevicePixelRatio(ratio)
    return picture


@cache
def icon(name: str, colour: str, disabled: str, size: int) -> QIcon:
    made = QIcon(pixmap(name, colour, size))
    made.addPixmap(pixmap(name, colour, size), QIcon.Mode.Selected)  # or Qt would tint it
    made.addPixmap(pixmap(name, disabled, size), QIcon.Mode.Disabled)
    return made
