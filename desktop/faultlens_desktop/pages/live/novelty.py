"""How strange recent windows are, and their rejection curve over the model's own."""

import numpy as np

from faultlens.core.rejection import Group, axis_end, rejection_curve
from faultlens.core.scales import scale_of
from faultlens.core.text import tr
from faultlens.reports.figures import PERCENT_TICKS, Axis
from faultlens.reports.rejection_charts import novelty_axis
from faultlens.store.live_view import WINDOWS, LiveView
from faultlens_desktop.plots.live import LinesPlot
from faultlens_desktop.widgets.parts import ElidedLabel, Panel, row, tip


class Novelty:
    def __init__(self) -> None:
        self.history, self.rejection = LinesPlot(0), LinesPlot(90)
        self.share = ElidedLabel(role="muted")
        titles = ElidedLabel(tr("Novelty"), "heading"), ElidedLabel(tr("Unknown"), "heading")
        self.panels = (
            Panel(
                row(titles[0], None, ElidedLabel(tr("Above the line is unknown"), "muted")),
                (self.history, 1),
            ),
            Panel(row(titles[1], None, self.share), (self.rejection, 1)),
        )
        hints = (
            tr("How unlike anything learnt the signal is. Only a rise that lasts is an event."),
            tr(
                "How much would be called unknown at each threshold; the upright line is the "
                "model's. Solid: lately. Dashed: in training. They part when the machine changes."
            ),
        )
        for panel, hint in zip(self.panels, hints, strict=True):
            panel.setToolTip(tip(hint))

    def follow(self, view: LiveView) -> None:
        self._view, about = view, view.about
        for panel in self.panels:
            panel.setVisible(bool(about.method))
        if not about.method:
            return
        self._scale = scale = scale_of(about.method)
        own = Group(None, np.array(about.held_out_novelty, np.float32))
        self._end = max(axis_end([own], about.threshold, scale), 1.5 * about.threshold)
        places, threshold = novelty_axis(scale, self._end), float(scale.place(about.threshold))
        upright = Axis(tr("Share"), 0, 100, PERCENT_TICKS[::2])
        self.rejection.set_axes(
            Axis(
                tr("Threshold {symbol}", symbol=scale.symbol),
                0,
                places.high,
                (places.ticks or ())[::2],
            ),
            upright,
            threshold,
        )
        self.rejection.faint.setData(*rejection_curve(own, self._end, scale))
        marks = [
            (float(scale.place(value)), f"{value:.2g}") for value in (0, about.threshold, self._end)
        ]
        across = Axis(tr("Time (s)"), -WINDOWS * about.window_s, 0)
        self.history.set_axes(across, Axis(tr("Novelty"), 0, places.high, marks), threshold)

    def draw_history(self, channel: int) -> None:
        if self._view.about.method:
            novelty = self._view.data["novelty"]
            own = novelty[
                self._view.slots("windows", WINDOWS, WINDOWS), min(channel, novelty.shape[1] - 1)
            ]
            times_s = np.arange(1 - WINDOWS, 1) * self._view.about.window_s
            self.history.curve.setData(
                times_s, self._scale.place(np.minimum(own, self._end)), connect="finite"
            )

    def draw_rejection(self) -> None:
        """Of every channel."""
        novelty, about = self._view.data["novelty"].ravel().copy(), self._view.about
        if not len(recent := np.sort(novelty[np.isfinite(novelty)])):
            self.rejection.curve.setData([], [])
            self.share.setText("")
            return
        self.rejection.curve.setData(*rejection_curve(Group(None, recent), self._end, self._scale))
        now, own = (
            np.mean(np.array(each) > about.threshold) for each in (recent, about.held_out_novelty)
        )
        if (
            words := tr("{now:.1%} now, {own:.1%} in training", now=now, own=own)
        ) != self.share.text():
            self.share.setText(words)
