"""The live plots of one asset, read from its monitor's view."""

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from faultlens.core.analysis import Waveform
from faultlens.core.assets import Machine
from faultlens.core.machinery import ZONE_LETTERS
from faultlens.core.text import tr
from faultlens.reports.event_wording import amount
from faultlens.store.live_view import COLUMNS, TILE_STATES, LiveView
from faultlens_desktop.pages.live.novelty import Novelty
from faultlens_desktop.pages.live.spectra import Spectra
from faultlens_desktop.pages.live.tiles import Tile, Tiles
from faultlens_desktop.plots.live import StackPlot
from faultlens_desktop.widgets.parts import Panel, column, row

_FRAME_MS = 33
_SPAN_COLUMNS = 1600
_TILE_ROWS = 2


class Screen(QWidget):
    """The waveforms move in every frame. The other plots take turns, so that no frame is long."""

    def __init__(self, spectra: Spectra, novelty: Novelty) -> None:
        super().__init__()
        self.view: LiveView | None = None
        self.machine, self.is_frozen, self.is_current = Machine(), False, False
        self.tiles, self.waveforms = Tiles(), StackPlot(tr("Time (s)"))
        self.spectra, self.novelty = spectra, novelty
        self._frame, self._drawn_to, self._has_news = 0, -1, False
        self._tile_area = QScrollArea(widgetResizable=True)
        self._tile_area.setWidget(self.tiles)
        self._tile_area.setProperty("role", "bare")
        self._tile_area.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._tile_area.setFixedHeight(_TILE_ROWS * self.tiles.row_height)
        grid = QGridLayout()
        grid.setSpacing(6)
        for across, panels in enumerate((self.spectra.panels, self.novelty.panels)):
            for down, panel in enumerate(panels):
                grid.addWidget(panel, down, across)
                grid.setRowStretch(down, 1)
        self._grid = grid
        self.setLayout(column(self._tile_area, (row((Panel(self.waveforms), 2), (grid, 3)), 1)))
        self.tiles.chosen_changed.connect(self._on_channel)
        self.waveforms.lane_clicked.connect(self.tiles.choose)
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def show_view(self, view: LiveView | None) -> None:
        self.view, self._drawn_to = view, -1
        if not view:
            self._timer.stop()
            return
        about = view.about
        self.waveforms.lanes.set(list(about.names), about.unit or "", len(set(about.units)) == 1)
        self.waveforms.look_at(-_SPAN_COLUMNS * about.column_s, 0)
        self.novelty.follow(view)
        self._grid.setColumnStretch(0, 5)
        self._grid.setColumnStretch(1, 4 if about.method else 0)
        self._draw_tiles(view)
        self.tiles.choose(min(self.tiles.chosen, len(about.names) - 1))
        self._timer.start()

    def _on_channel(self, channel: int) -> None:
        if self.view:
            self.spectra.follow(self.view, channel)
            self.spectra.gather()
            self.spectra.draw_spectrum(self.machine.bearings)
            self.spectra.draw_waterfall()
            self.novelty.draw_history(channel)

    def _tick(self) -> None:
        assert self.view
        self._has_news |= self.spectra.gather()
        if self.is_frozen or not self.isVisible() or self.window().isMinimized():
            return
        self._frame += 1
        self._draw_waveforms(self.view)
        if self._frame % 3 == 0 and self._has_news:
            self._has_news = False
            self.spectra.draw_spectrum(self.machine.bearings)
        elif self._frame % 6 == 1:
            self.spectra.draw_waterfall()
        elif self._frame % 6 == 4:
            self.novelty.draw_history(self.tiles.chosen)
        elif self._frame % 15 == 2:
            self._draw_tiles(self.view)
        elif self._frame % 15 == 8:
            self.novelty.draw_rejection()

    def _draw_waveforms(self, view: LiveView) -> None:
        """Columns are pooled on a fixed grid, so that the trace does not shimmer as it moves."""
        each = max(1, int(_SPAN_COLUMNS / max(1, self.waveforms.view.width())))
        if (stop := view.count("columns") // each * each) == self._drawn_to:
            return
        self._drawn_to, count = stop, _SPAN_COLUMNS // each * each
        slots = np.arange(stop - count, stop).reshape(-1, each).T % COLUMNS
        lows, highs = (
            pick.reduce(view.data[name][:, slots], 1)
            for name, pick in (("lows", np.fmin), ("highs", np.fmax))
        )
        gaps = np.isnan(lows) & (np.arange(stop - count, stop, each) >= 0)
        column_s = view.about.column_s
        self.waveforms.lanes.show(Waveform(-count * column_s, each * column_s, lows, highs, gaps))

    def _draw_tiles(self, view: LiveView) -> None:
        data, zones, tiles = view.data, self.machine.zones, []
        rows = zip(
            view.about.names,
            view.about.units,
            data["state"].tolist(),
            data["rms"],
            data["velocity"],
            strict=True,
        )
        for name, unit, state, rms, velocity in rows:
            has_zone = zones and np.isfinite(velocity)
            zone = (
                tr("Zone {zone}", zone=ZONE_LETTERS[zones.places(velocity)])
                if zones and has_zone
                else ""
            )
            level = amount(float(f"{rms:.2g}"), unit) if np.isfinite(rms) else ""
            tiles.append(
                Tile(name, TILE_STATES[state], level, zone)
                if self.is_current
                else Tile(name, "waiting", "")
            )
        self.tiles.show_tiles(tiles)
