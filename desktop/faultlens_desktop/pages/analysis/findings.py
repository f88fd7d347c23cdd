"""What a tool found, in words beneath its chart."""

import math
from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent, QTextCursor, QTextTableFormat
from PySide6.QtWidgets import QTextEdit

from faultlens.core.text import tr

_FEWEST_LINES, _MOST_LINES = 2, 8
_LINES_IN_ONE_COLUMN = 5
_MOST_MEASURED = 60  # more would not fit in any number of columns
_GAP_PX = 16


class Findings(QTextEdit):
    """As high as its lines, so that the chart has the rest. Many short lines go in columns."""

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self._lines: Sequence[str] = ()
        self._columns: list[Sequence[str]] = [self._lines]
        self.setAccessibleName(tr("Findings"))
        self.setFrameShape(QTextEdit.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def show_lines(self, lines: Sequence[str]) -> None:
        self._lines = lines
        columns = self._columns = self._arranged()
        if len(columns) < 2:
            self.setPlainText("\n".join(lines))
            return
        self.clear()
        look = QTextTableFormat()
        look.setBorder(0)
        look.setCellPadding(0)
        look.setCellSpacing(0)
        table = QTextCursor(self.document()).insertTable(1, len(columns), look)
        for number, own in enumerate(columns):
            cell = table.cellAt(0, number)
            room = cell.format().toTableCellFormat()
            room.setRightPadding(_GAP_PX * (number < len(columns) - 1))
            cell.setFormat(room)
            cell.firstCursorPosition().insertText("\n".join(own))

    def _arranged(self) -> list[Sequence[str]]:
        """As few as keep them short, and no more than fit."""
        lines, width_of = self._lines, self.fontMetrics().horizontalAdvance
        if len(lines) <= _MOST_MEASURED:
            for rows in range(_LINES_IN_ONE_COLUMN, len(lines)):
                columns = [lines[first : first + rows] for first in range(0, len(lines), rows)]
                if sum(max(map(width_of, own)) + _GAP_PX for own in columns) < self.width():
                    return columns
        return [lines]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._arranged() != self._columns:
            self.show_lines(self._lines)

    def _fit(self) -> None:
        line, margins = self.fontMetrics().lineSpacing(), 2 * self.document().documentMargin()
        fewest, most = (lines * line + margins for lines in (_FEWEST_LINES, _MOST_LINES))
        self.setFixedHeight(math.ceil(min(most, max(fewest, self.document().size().height()))))
