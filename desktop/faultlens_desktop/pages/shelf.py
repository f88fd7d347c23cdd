"""What the pages share: models and thresholds, marks, the signal, its selection and its scan."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from faultlens.core.analysis import Selection
from faultlens.core.labels import Labelled
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.verdicts import Scanned
from faultlens.jobs.catalogue import SHIPPED, Catalogue, EditCatalogueSpec, edit_catalogue
from faultlens.jobs.marks import EditMarksSpec, edit_marks
from faultlens.jobs.models import ModelEntry, list_models
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.bridge.lane import Lane, Messages
from faultlens_desktop.pages.plant import Plant
from faultlens_resources import DEMO_MODEL


class Shelf(QObject):
    models_changed = Signal()  # the list, or which one is in use
    threshold_changed = Signal()
    marks_changed = Signal()
    scan_changed = Signal()
    loss_reported = Signal(object)
    catalogue_changed = Signal()
    signal_changed = Signal()  # or the channel of it that is analysed
    selection_changed = Signal()
    channel_wanted = Signal(int)  # the Archive page owns the signal, and grants these
    speed_wanted = Signal(float)

    def __init__(self, jobs: Jobs, workspace: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs, self.plant = jobs, Plant(jobs, workspace, self)
        self.models: list[ModelEntry] = []
        self.model: ModelEntry | None = None
        self.marks: list[Labelled] = []
        self.catalogue = SHIPPED
        self.source: Source | None = None  # one channel of a signal that has a rate
        self.info: SignalInfo | None = None
        self.span_s: tuple[float, float] | None = None
        self.scanned: Scanned | None = None
        self.scanned_with: ModelEntry | None = None
        self.shipped_models: tuple[Path, ...] = ()
        self._moved_thresholds: dict[Path, float] = {}
        self._wanted: Path | None = None
        self._mark_edits: list[tuple[EditMarksSpec, Messages]] = []

    @property
    def selection(self) -> Selection | None:
        return Selection(self.source, *(self.span_s or (None, None))) if self.source else None

    @property
    def sample_rate_hz(self) -> float:
        return (self.info.sample_rate_hz if self.info else None) or 0.0

    def show_signal(
        self, source: Source | None, info: SignalInfo | None, span_s: tuple[float, float] | None
    ) -> None:
        self.source, self.info, self.span_s = source, info, span_s
        self.signal_changed.emit()

    def select(self, span_s: tuple[float, float] | None) -> None:
        self.span_s = span_s
        self.selection_changed.emit()

    def edit_catalogue(self, messages: Messages, edit: EditCatalogueSpec) -> None:
        def on_done(catalogue: Catalogue) -> None:
            self.catalogue = catalogue
            self.catalogue_changed.emit()

        Lane(self.jobs, messages).start(edit_catalogue, edit, on_done)

    def load_models(
        self, messages: Messages, use: Path | None, then: Callable[[], None] = lambda: None
    ) -> None:
        self._wanted = use or self._wanted
        if use == DEMO_MODEL:
            self.shipped_models = (DEMO_MODEL,)
        shipped = self.shipped_models

        def on_done(models: list[ModelEntry]) -> None:
            if shipped == self.shipped_models:  # otherwise a newer list is on its way
                self.models = models
                wanted = (entry for entry in models if entry.path == self._wanted)
                self.use(next(wanted, models[0] if models else None))
            then()

        Lane(self.jobs, messages).start(list_models, shipped, on_done)

    def use(self, model: ModelEntry | None) -> None:
        self.model, self._wanted = model, model.path if model else None
        if model and model.scores_like(self.scanned_with):
            self.show_scan(self.scanned, model)
        self.models_changed.emit()

    def threshold_of(self, model: ModelEntry) -> float:
        return self._moved_thresholds.get(model.path, model.manifest.threshold)

    def move_threshold(self, model: ModelEntry, threshold: float) -> None:
        """For as long as the window is open. The model's file is not changed."""
        self._moved_thresholds[model.path] = threshold
        self.threshold_changed.emit()

    def forget(self, model: ModelEntry) -> None:
        self._moved_thresholds.pop(model.path, None)

    def show_scan(self, scanned: Scanned | None, model: ModelEntry | None) -> None:
        self.scanned, self.scanned_with = scanned, model
        self.scan_changed.emit()

    def edit_marks(self, messages: Messages, edit: EditMarksSpec) -> None:
        """Edits are saved one at a time, so that they land in the order in which they were made."""
        self._mark_edits.append((edit, messages))
        if len(self._mark_edits) == 1:
            self._save_next_edit()

    def _save_next_edit(self) -> None:
        def on_end(marks: list[Labelled] | None = None) -> None:
            del self._mark_edits[0]
            if self._mark_edits:
                self._save_next_edit()
            if marks is not None:
                self.marks = marks
                self.marks_changed.emit()

        edit, messages = self._mark_edits[0]
        Lane(self.jobs, messages).start(edit_marks, edit, on_end, on_abort=on_end, saves=True)
