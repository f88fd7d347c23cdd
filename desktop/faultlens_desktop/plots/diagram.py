"""Any `Diagram`."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from faultlens.reports.figures import Diagram
from faultlens_desktop.look.theme import THEME, faint

_CENTRED = Qt.AlignmentFlag.AlignCenter


class DiagramView(QWidget):
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.diagram: Diagram | None = None
        self.setMinimumSize(170, 190)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_diagram(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.setAccessibleName(f"{diagram.title}: {diagram.caption}")
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (diagram := self.diagram):
            return
        colours, line = THEME.colours, self.fontMetrics().height()
        side = min(self.width() - 8, self.height() - 3 * line)
        left, top = (self.width() - side) / 2, (self.height() - side - line) / 2

        def at(x: float, y: float) -> QPointF:
            return QPointF(left + side * x, top + side * (1 - y))

        def write(x: float, y: float, text: str, colour: str) -> None:
            painter.setPen(QColor(colour))
            painter.drawText(
                QRectF(at(x, y), at(x, y)).adjusted(-60, -line, 60, line), _CENTRED, text
            )

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.text))
            painter.drawText(QRectF(0, top - line, self.width(), line), _CENTRED, diagram.title)
            wrapped = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(
                QRectF(0, top + side, self.width(), 2 * line), wrapped, diagram.caption
            )
            lit = faint(colours.unknown, 0.3)
            painter.setPen(QPen(QColor(colours.muted), 0.8))
            for zone in diagram.zones:
                painter.setBrush(lit if zone.name == diagram.lit_zone else QColor(colours.raised))
                painter.drawPolygon([at(*corner) for corner in zone.corners.tolist()])
            small = painter.font()
            small.setPixelSize(round(min(0.9 * line, max(9, side / 26))))
            painter.setFont(small)
            for zone in diagram.zones:
                write(*zone.name_at, zone.name, colours.text)
            for label in diagram.labels:
                write(*label, colours.muted)
            trail = [at(*point) for point in diagram.trail.tolist()]
            painter.setPen(QPen(QColor(colours.accent), 1.2))
            painter.setBrush(QColor(colours.accent))
            painter.drawPolyline(trail)
            for point in trail:
                painter.drawEllipse(point, 1.6, 1.6)
            if diagram.has_latest:
                painter.setPen(QPen(QColor(colours.panel), 1.5))
                painter.setBrush(QColor(colours.text))
                painter.drawEllipse(trail[-1], 5, 5)
