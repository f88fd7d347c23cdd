"""The rejection curve of the model in use, or of one round, and its threshold."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker

from faultlens.core.arrays import Floats
from faultlens.core.rejection import Group, Trial, rejected_share
from faultlens.core.scales import Scale, scale_of
from faultlens.core.text import listed, tr
from faultlens.reports.rejection_charts import histogram_chart, rejection_chart
from faultlens.reports.wording import threshold_origin, verdict_counts
from faultlens_desktop.pages.models.results_table import ResultsTable
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.plots.chart import ThresholdPlot
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import (
    Button,
    ElidedLabel,
    Label,
    Panel,
    SimulatedBadge,
    choice,
    row,
)
from faultlens_desktop.widgets.steps import Steps


class CurvePanel(Panel):
    """Scores are kept, so moving the threshold needs no network."""

    def __init__(
        self, shelf: Shelf, on_save: Callable[[], None], on_export: Callable[[], None]
    ) -> None:
        super().__init__()
        self._shelf = shelf
        self._held_out: Floats | None = None
        self._test: Trial | None = None
        self._rounds: list[Trial] = []
        self._round_threshold = 0.0
        self.plot, self.histogram = ThresholdPlot(), ThresholdPlot(legend_above=True)
        self.results = ResultsTable()
        self.showing = choice(tr("Curves to show"), 22)
        self.showing.addItem(tr("This model"))
        self.showing.hide()
        self.simulated = SimulatedBadge()
        self._symbol, self.typed = Label(), NumberBox(tr("Threshold"), 1)
        self.typed.setSingleStep(0.01)
        self.typed.setFixedWidth(96)
        self.origin, self.counts = ElidedLabel(role="muted"), ElidedLabel()
        self.reset = Button(tr("Reset"), lambda: self._move(self._own_threshold))
        self.save = Button(tr("Keep it"), on_save, hint=tr("Save a copy of the model with it"))
        self.export = Button(tr("Export curves…"), on_export, "tray-arrow-down")

        self._drawing = Steps(self)
        for plot in (self.plot, self.histogram):
            plot.threshold_dragged.connect(lambda at: self._move(float(self._scale.at_place(at))))
        self.typed.valueChanged.connect(lambda value: self._move(self._scale.novelty(value)))
        self.showing.currentIndexChanged.connect(self._on_showing)
        shelf.threshold_changed.connect(self._show_threshold)
        shelf.scan_changed.connect(self._show_consequences)
        title = Label(tr("Rejection curve"), "heading")
        self.fill(
            row(title, self.simulated, None, self.showing, self.export),
            (self.plot, 1),
            row(self._symbol, self.typed, self.reset, self.save, (self.origin, 1)),
            self.counts,
        )
        self._redraw()

    def show_model(self, held_out_novelty: Floats | None) -> None:
        self._held_out = held_out_novelty
        self._redraw()

    def show_test(self, trial: Trial | None) -> None:
        self._test = trial
        self._redraw()

    def turn_to_model(self) -> None:
        self.showing.setCurrentIndex(0)

    def clear_rounds(self) -> None:
        self.turn_to_model()
        while self._rounds:
            self.showing.removeItem(len(self._rounds))
            self._rounds.pop()
        self.showing.hide()

    def add_round(self, trial: Trial) -> None:
        self._rounds.append(trial)
        number, name = len(self._rounds), trial.known_classes[-1]
        self.showing.addItem(tr("Round {number}: {name} added", number=number, name=name))
        self.showing.setCurrentIndex(number)
        self.showing.show()

    @property
    def _round(self) -> Trial | None:
        index = self.showing.currentIndex()
        return self._rounds[index - 1] if index > 0 else None

    @property
    def _scale(self) -> Scale:
        model = self._shelf.model
        return (
            self._round.scale if self._round else scale_of(model.manifest.method if model else "")
        )

    @property
    def _own_threshold(self) -> float:
        model = self._shelf.model
        return self._round.threshold if self._round else model.manifest.threshold if model else 0.0

    @property
    def threshold(self) -> float:
        model = self._shelf.model
        return (
            self._shelf.threshold_of(model) if model and not self._round else self._round_threshold
        )

    @property
    def trials_to_export(self) -> tuple[Trial, ...]:
        if self._round:
            return tuple(self._rounds)
        return (replace(self._test, threshold=self.threshold),) if self._test else ()

    def _on_showing(self) -> None:
        self._round_threshold = self._own_threshold
        self._redraw()

    def _move(self, threshold: float) -> None:
        if self._round:
            self._round_threshold = threshold
            self._show_threshold()
        elif self._shelf.model:
            self._shelf.move_threshold(self._shelf.model, threshold)

    def _groups(self) -> tuple[list[Group], str]:
        """And what to call the known ones."""
        trial = self._round or self._test
        groups = trial.groups if trial else []
        lacks_known = not groups or groups[0].unknown_class is not None
        if lacks_known and self._held_out is not None and not self._round:
            return [Group(None, self._held_out), *groups], tr("Known (held out)")
        return groups, tr("Known classes")

    def _redraw(self) -> None:
        self.export.setEnabled(bool(self.trials_to_export))
        self._drawing.take(self._draw())

    def _draw(self) -> Iterator[None]:
        yield  # a change of model brings several changes at once
        trial, model = self._round or self._test, self._shelf.model
        groups, known_name = self._groups()
        scale, furthest = self._scale, max(self._own_threshold, self.threshold)
        self.plot.show_chart(rejection_chart("", groups, furthest, scale, known_name))
        self._symbol.setText(scale.symbol)
        with QSignalBlocker(self.typed):
            self.typed.setMaximum(scale.highest)
        of_model = bool(model and model.manifest.simulated and not self._round)
        self.simulated.setVisible(of_model or bool(trial and trial.simulated))
        self.typed.setEnabled(bool(groups))
        self._show_threshold()
        yield
        self.histogram.show_chart(histogram_chart(groups, furthest, scale))
        self.histogram.show_threshold(float(scale.place(self.threshold)))

    def _show_threshold(self) -> None:
        threshold, model, scale = self.threshold, self._shelf.model, self._scale
        self.plot.show_threshold(float(scale.place(threshold)), scale.stated(threshold))
        self.histogram.show_threshold(float(scale.place(threshold)))
        self.typed.show_value(round(scale.shown(threshold), 4 if 0.01 < threshold < 2 else 9))
        moved = threshold != self._own_threshold
        self.reset.setEnabled(moved)
        self.save.setEnabled(moved and not self._round)
        if trial := self._round or self._test:
            self.results.show_trial(trial, threshold)
        else:
            self.results.show_training(model.manifest if model else None)
        if self._round:
            self.origin.setText(tr("Each round sets its own threshold on held-out windows"))
        else:
            self.origin.setText(threshold_origin(model.manifest, threshold) if model else "")
        self._show_consequences()

    def _show_consequences(self) -> None:
        self.counts.setText(" ".join(self._consequences(self.threshold)))

    def _consequences(self, threshold: float) -> list[str]:
        if self._round:
            return [tr("Knowing {classes}", classes=listed(self._round.known_classes))]
        shelf, sentences = self._shelf, []
        if self._held_out is not None:
            share = float(rejected_share(self._held_out, threshold))
            sentences.append(tr("{share:.1%} of held-out windows are called unknown.", share=share))
        if shelf.scanned and shelf.scanned_with == shelf.model:
            counts = verdict_counts(shelf.scanned.verdicts.counts(threshold).tolist())
            sentences.append(tr("In the Archive scan: {counts}.", counts=counts))
        return sentences
