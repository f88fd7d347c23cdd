"""Keeps a waveform and its overview strip supplied, however fast the view moves."""

import math
from dataclasses import replace

from faultlens.core.analysis import Waveform
from faultlens.core.context import Context
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.text import tr
from faultlens.jobs.overview import Overview, OverviewSpec, build_overview
from faultlens.jobs.waveform import WaveformSpec, from_the_overview, waveform
from faultlens_desktop.pages.page import Page
from faultlens_desktop.plots.lanes import MOST_LANES
from faultlens_desktop.plots.overview import OverviewStrip
from faultlens_desktop.plots.waveform import WaveformPlot

_QUICK_VALUES = 2**23  # a read of fewer is left to finish, so that a drag still gets frames
LONG_VALUES = 2**26  # an overview of more shows its progress


def _whole_strip(spec: WaveformSpec, context: Context) -> Waveform | None:
    return from_the_overview(spec)


class SignalFeed:
    def __init__(self, page: Page, plot: WaveformPlot, strip: OverviewStrip) -> None:
        self._plot, self._strip = plot, strip
        self._reading, self._building, self._merging = (page.lane() for _ in range(3))
        self._whole: WaveformSpec | None = None
        self._built_for: OverviewSpec | None = None
        self._asked: WaveformSpec | None = None
        self._has_moved_on = False

    @property
    def overview(self) -> Overview | None:
        return self._whole.overview if self._whole else None

    def stop(self) -> None:
        self._whole = self._built_for = self._asked = None
        for lane in (self._reading, self._building, self._merging):
            lane.drop()
        self._strip.show_waveform(None)

    def show(self, source: Source, info: SignalInfo, channels: range) -> None:
        """One overview serves a page of channels, and each of them alone."""
        assert info.sample_rate_hz
        first = channels.start // MOST_LANES * MOST_LANES
        wanted = OverviewSpec(
            replace(source, channel=None, rpm=None, unit=None),
            range(first, min(first + MOST_LANES, info.channels)),
        )
        overview = self.overview if wanted == self._built_for else None
        self._whole = WaveformSpec(
            source, channels, range(info.total_samples), info.sample_rate_hz, 0, overview
        )
        self._reading.drop()
        if wanted != self._built_for:
            self._built_for = wanted
            is_long = info.total_samples * len(wanted.channels) > LONG_VALUES
            title, show = tr("Overview") if is_long else None, self._on_overview
            self._building.drop().start(build_overview, wanted, show, on_event=show, title=title)
        self._draw_the_strip()

    def _on_overview(self, overview: Overview | None) -> None:
        if self._whole:
            self._whole = replace(self._whole, overview=overview)
            self._draw_the_strip()
            if self._reading.busy and overview and overview.is_whole:
                self.read()

    def _draw_the_strip(self) -> None:
        assert self._whole
        columns = min(len(self._whole.span), max(600, int(self._strip.view.width())))
        spec = replace(self._whole, columns=columns)
        self._merging.drop().start(_whole_strip, spec, self._strip.show_waveform)

    def read(self) -> None:
        if not (whole := self._whole):
            return
        start, stop = (seconds * whole.sample_rate_hz for seconds in self._plot.visible_s)
        span = (
            whole.span[max(0, math.floor(start)) : max(1, math.ceil(stop) + 1)] or whole.span[-1:]
        )
        spec = replace(whole, span=span, columns=max(300, int(self._plot.view.width())))
        overview = spec.overview
        if (
            overview
            and overview.is_whole
            and (found := from_the_overview(replace(spec, overview=replace(overview, file=None))))
        ):
            self._reading.drop()  # the coarse level is in memory, so this frame needs no worker
            self._plot.lanes.show(found)
            return
        asked = self._asked if self._reading.busy else None
        self._has_moved_on = bool(asked and len(asked.span) * len(asked.channels) < _QUICK_VALUES)
        if not self._has_moved_on:
            self._asked, draw = spec, self._plot.lanes.show
            self._reading.drop().start(waveform, spec, self._on_read, on_event=draw)

    def _on_read(self, found: Waveform) -> None:
        self._plot.lanes.show(found)
        if self._has_moved_on:
            self.read()
