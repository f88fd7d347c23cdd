"""A line for each long job, with its progress and a way to cancel it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from faultlens.core.context import Progress
from faultlens.core.text import tr, tr_count
from faultlens_desktop.bridge.jobs import Jobs, Task
from faultlens_desktop.pages.plant import Plant
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, column, row

_STEPS, _BAR_PX = 1000, 160
_NOT_MONITORED = "off", "ended", "failed", "unattended"


class _JobLine(QWidget):
    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task
        self._activity = ElidedLabel(role="muted")
        self._bar = QProgressBar(maximum=0, textVisible=False)
        self._bar.setFixedWidth(_BAR_PX)
        self._cancel = Button(tr("Cancel"), self._on_cancel)
        title = Label(task.title or "", "heading")
        self.setLayout(row(title, (self._activity, 1), self._bar, self._cancel))

    def _on_cancel(self) -> None:
        self._task.cancel()
        self._cancel.setEnabled(False)
        self._activity.setText(tr("Cancelling…"))

    def show_progress(self, progress: Progress) -> None:
        if self._cancel.isEnabled():
            self._activity.setText(progress.activity)
            self._bar.setUpdatesEnabled(False)  # or it would paint the window there and then
            self._bar.setMaximum(_STEPS)
            self._bar.setValue(round(progress.share * _STEPS))
            self._bar.setUpdatesEnabled(True)


class JobBar(QWidget):
    def __init__(self, jobs: Jobs, plant: Plant) -> None:
        super().__init__()
        self._plant = plant
        self._lines: dict[Task, _JobLine] = {}
        self._idle = Label(role="muted")
        # As tall when idle as with one job, so that pages do not jump.
        self._idle.setFixedHeight(_JobLine(Task("")).sizeHint().height())
        self._layout = column(self._idle)
        self.setLayout(self._layout)
        jobs.started.connect(self._on_started)
        jobs.progressed.connect(self._on_progressed)
        jobs.ended.connect(self._on_ended)
        plant.changed.connect(self._say_what_is_monitored)
        self._say_what_is_monitored()

    def _say_what_is_monitored(self) -> None:
        plant = self._plant
        count = sum(plant.status_of(own) not in _NOT_MONITORED for own in plant.assets)
        self._idle.setText(
            tr_count("Monitoring {count} machine.", "Monitoring {count} machines.", count)
            if count
            else tr("No work is running.")
        )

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
