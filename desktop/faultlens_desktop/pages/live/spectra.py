"""One sensor's spectrum, averaged and held, and its waterfall."""

import numpy as np
from PySide6.QtWidgets import QCheckBox

from faultlens.core.arrays import Floats
from faultlens.core.machinery import Bearing
from faultlens.core.text import tr
from faultlens.reports.analysis.common import unit_words
from faultlens.reports.figures import Marker
from faultlens.store.live_view import SPECTRA, LiveView
from faultlens_desktop.plots.live import LiveSpectrum, Waterfall
from faultlens_desktop.widgets.parts import ElidedLabel, Panel, choice, row

_ROWS = 100
_AVERAGES = 1, 4, 16, 64


class Spectra:
    def __init__(self) -> None:
        self.spectrum, self.waterfall = LiveSpectrum(), Waterfall()
        self._title, self._fall_title = (
            ElidedLabel(role="heading"),
            ElidedLabel(tr("Waterfall"), "heading"),
        )
        self._fall_key = ElidedLabel(role="muted")
        self.averages, self.hold = choice(tr("Averages"), 6), QCheckBox(tr("Hold"))
        self.averages.addItems([tr("Mean of {count}", count=count) for count in _AVERAGES])
        self.averages.setCurrentIndex(1)
        self.hold.setToolTip(tr("Keep the highest that each line has been"))
        self.hold.toggled.connect(self._drop_the_held)
        self.panels = (
            Panel(row((self._title, 1), self.averages, self.hold), (self.spectrum, 1)),
            Panel(row((self._fall_title, 1), self._fall_key), (self.waterfall, 1)),
        )
        self._view: LiveView | None = None
        self.rows: Floats = np.zeros((_ROWS, 2), np.float32)
        self.held: Floats | None = None
        self._channel = self._taken = 0

    def _drop_the_held(self) -> None:
        self.held = None

    def follow(self, view: LiveView, channel: int) -> None:
        about, lines = view.about, view.data["amplitudes"].shape[-1]
        self._view, self._channel, self._taken, self.held = view, channel, 0, None
        self.rows = np.full((_ROWS, lines), np.nan, np.float32)
        self._title.setText(about.names[channel])
        self.spectrum.set_extent(
            about.line_hz, lines, tr("Peak ({unit})", unit=unit_words(about.units[channel]))
        )

    def gather(self) -> bool:
        """Whether there were any new spectra. Any that came too fast are left blank."""
        assert self._view
        count = self._view.count("windows")
        if not (fresh := min(count - self._taken, _ROWS)):
            return False
        slots = np.arange(count - min(fresh, SPECTRA - 1), count) % SPECTRA
        new, self._taken = self._view.data["amplitudes"][slots, self._channel], count
        self.rows = np.concatenate(
            [self.rows[fresh:], np.full((fresh - len(new), new.shape[1]), np.nan, np.float32), new]
        )
        if self.hold.isChecked():
            self.held = np.fmax.reduce(new if self.held is None else [*new, self.held], 0)
        return True

    @property
    def average(self) -> Floats:
        """Of power, and not of amplitude."""
        power = np.square(self.rows[-_AVERAGES[self.averages.currentIndex()] :], dtype=np.float64)
        there = np.isfinite(power[:, 1])
        return np.asarray(np.sqrt(power[there].mean(0))) if there.any() else power[-1]

    def draw_spectrum(self, bearings: tuple[Bearing, ...]) -> None:
        assert self._view
        shaft_hz = float(self._view.data["rpm"]) / 60
        lines = [
            ("1×", 1.0, 0),
            *(
                (name, order, n)
                for n, b in enumerate(bearings, 1)
                for name, order in b.orders.items()
            ),
        ]
        self.spectrum.show_markers(
            [Marker(order * shaft_hz, name, group) for name, order, group in lines if shaft_hz > 0]
        )
        self.spectrum.show_spectra(self.average, self.held)

    def draw_waterfall(self) -> None:
        if self._view and (top := self.spectrum.top) is not None:
            about, span_hz = self._view.about, self.spectrum.view.viewRange()[0]
            self.waterfall.show_rows(self.rows, about.line_hz, about.window_s, span_hz, top)
            unit = unit_words(about.units[self._channel])
            if (
                key := tr("Yellow is {value:g} {unit}", value=10.0**top, unit=unit)
            ) != self._fall_key.text():
                self._fall_key.setText(key)
