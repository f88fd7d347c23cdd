"""Works the window as a person does: with the mouse, the keyboard and the file dialogs."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

LEFT = Qt.MouseButton.LeftButton


class Operator:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def archive(self):
        return self.window.archive

    @property
    def models(self):
        return self.window.models

    def wait(self):
        """Until no job runs, and none has followed it."""
        while True:
            self.qtbot.waitUntil(lambda: self.window.is_idle, timeout=240_000)
            self.qtbot.wait(60)
            if self.window.is_idle:
                return

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=90_000)

    def click(self, button, wait=True):
        assert button.isVisible()
        assert button.isEnabled()
        self.qtbot.mouseClick(button, LEFT)
        if wait:
            self.wait()

    def turn_to(self, page):
        self.click(self.window.rail.buttons[page.objectName()])

    def type(self, box, text):
        editor = box if isinstance(box, QLineEdit) else box.findChild(QLineEdit)
        editor.selectAll()
        self.qtbot.keyClicks(box, str(text))
        self.qtbot.keyClick(box, Qt.Key.Key_Return)
        self.wait()

    def _focused(self):
        """With no window manager, nothing gives the focus back after a dialog."""
        self.window.activateWindow()
        self.until(QApplication.focusWidget)
        return QApplication.focusWidget()

    def press(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        """On whatever has the focus."""
        self.qtbot.keyClick(self._focused(), key, modifiers)

    def write(self, text):
        self.qtbot.keyClicks(self._focused(), text)
        self.press(Qt.Key.Key_Return)
        self.wait()

    def choose(self, box, text):
        self.qtbot.keyClick(box, Qt.Key.Key_Home)
        while box.currentText() != text:
            assert box.currentIndex() < box.count() - 1
            self.qtbot.keyClick(box, Qt.Key.Key_Down)

    def open_tab(self, tabs, page):
        middle = tabs.tabBar().tabRect(tabs.indexOf(page)).center()
        self.qtbot.mouseClick(tabs.tabBar(), LEFT, pos=middle)

    def choose_file(self, button, path):
        self.click(button)
        (dialog,) = [d for d in self.window.findChildren(QFileDialog) if d.isVisible()]
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.wait()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        offer = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, data, LEFT
        shift = Qt.KeyboardModifier.ShiftModifier
        QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(9, 9), *offer, shift))
        QApplication.sendEvent(self.window, drop := QDropEvent(QPointF(9, 9), *offer, shift))
        assert drop.dropAction() == Qt.DropAction.CopyAction
        self.wait()

    def _point(self, plot, x, y):
        return plot.mapFromScene(plot.view.mapViewToScene(QPointF(x, y)))

    def click_plot(self, plot, x, y):
        self.qtbot.mouseClick(plot.viewport(), LEFT, pos=self._point(plot, x, y))
        self.wait()

    def drag(self, plot, start_x, stop_x, y):
        start, stop = self._point(plot, start_x, y), self._point(plot, stop_x, y)
        for point in (start + QPoint(0, 1), start):
            self._move(plot, point)
        self.qtbot.mousePress(plot.viewport(), LEFT, pos=start)
        for point in ((start + stop) / 2, stop):
            self._move(plot, point)
        self.qtbot.mouseRelease(plot.viewport(), LEFT, pos=stop)

    def _move(self, plot, point):
        self.qtbot.wait(25)  # pyqtgraph ignores moves that come faster
        self.qtbot.mouseMove(plot.viewport(), point)

    def click_cell(self, table, row, column=0):
        middle = table.visualRect(table.model().index(row, column)).center()
        self.qtbot.mouseClick(table.viewport(), LEFT, pos=middle)
        self.wait()

    def click_header(self, table, column):
        header = table.horizontalHeader()
        at = QPoint(header.sectionViewportPosition(column) + 12, 8)
        self.qtbot.mouseClick(header.viewport(), LEFT, pos=at)


def cells(table, column):
    model = table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]
