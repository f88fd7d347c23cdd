"""A line for each long job, with its progress and a way to cancel it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from faultlens.core.context import Progress
from faultlens.core.text import tr
from faultlens_desktop.bridge.jobs import Jobs, Task
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, column, row

_STEPS = 1000


class _JobLine(QWidget):
    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task
        self._activity = ElidedLabel(role="muted")
        self._bar = QProgressBar(maximum=0, textVisible=False)
        self._cancel = Button(tr("Cancel"), self._on_cancel)
        title = Label(task.title or "", "heading")
        self.setLayout(row(title, (self._activity, 1), (self._bar, 1), self._cancel))

    def _on_cancel(self) -> None:
        self._task.cancel()
        self._cancel.setEnabled(False)
        self._activity.setText(tr("Cancelling…"))

    def show_progress(self, progress: Progress) -> None:
        if self._cancel.isEnabled():
            self._activity.setText(progress.activity)
            self._bar.setMaximum(_STEPS)
            self._bar.setValue(round(progress.share * _STEPS))


class JobBar(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._lines: dict[Task, _JobLine] = {}
        self._idle = Label(tr("No work is running."), "muted")
        # As tall when idle as with one job, so that pages do not jump.
        self._idle.setFixedHeight(_JobLine(Task("")).sizeHint().height())
        self._layout = column(self._idle)
        self.setLayout(self._layout)
        jobs.started.connect(self._on_started)
        jobs.progressed.connect(self._on_progressed)
        jobs.ended.connect(self._on_ended)

    def _on_started(self, task: Task) -> None:
        if task.title:
            self._lines[task] = _JobLine(task)
            self._layout.addWidget(self._lines[task])
            self._idle.hide()

    def _on_progressed(self, task: Task, progress: Progress) -> None:
        if line := self._lines.get(task):
            line.show_progress(progress)

    def _on_ended(self, task: Task) -> None:
        if line := self._lines.pop(task, None):
            line.hide()
            line.deleteLater()
            self._idle.setVisible(not self._lines)
