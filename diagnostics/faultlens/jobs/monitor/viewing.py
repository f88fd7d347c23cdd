"""Keeping an asset's live view up to date."""

from pathlib import Path

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.events import Event
from faultlens.core.manifest import Model
from faultlens.core.stream import Block
from faultlens.core.verdicts import Defect
from faultlens.monitoring.readings import Reading
from faultlens.monitoring.rules import Rules
from faultlens.monitoring.watcher import Watcher
from faultlens.signal.extremes import extremes_between
from faultlens.signal.spectra import SpectrumAverage
from faultlens.store.live_view import COLUMNS, SPECTRA, TILE_STATES, WINDOWS, About, LiveView

_COLUMNS_PER_S = 400
_MOST_SPECTRUM_SAMPLES = 8192
_MOST_HELD_OUT = 500
_BURST_SHOWN_S = 1.5


class Viewing:
    def __init__(
        self, folder: Path, asset_id: int, watcher: Watcher, rules: Rules, model: Model | None
    ) -> None:
        stream, critic = watcher.stream, watcher.critic
        rate, channels = stream.sample_rate_hz, len(stream.channels)
        self._rules, self._first_channel = rules, stream.channels.start
        self._column = max(1, round(rate / _COLUMNS_PER_S))
        self._frame = min(watcher.window, _MOST_SPECTRUM_SAMPLES)
        self._spectrum = SpectrumAverage(self._frame, rate)
        self._rest: Floats = np.zeros((channels, 0), np.float32)
        self._struck_at_s = np.full(channels, -np.inf)
        held_out = model.held_out_novelty if model and critic else np.zeros(0)
        about = About(
            stream.unit,
            stream.names,
            stream.units,
            self._column / rate,
            watcher.window / rate,
            rate / self._frame,
            model.manifest.method if model and critic else "",
            critic.threshold if critic else 0.0,
            tuple(np.sort(held_out)[:: 1 + len(held_out) // _MOST_HELD_OUT].tolist()),
        )
        lanes = channels if critic and critic.per_channel else 1
        self.view = LiveView.made(folder, asset_id, about, self._frame // 2 + 1, lanes)

    def on_block(self, block: Block, rpm: float) -> None:
        data = self.view.data
        samples = np.concatenate([self._rest, block.samples], 1)
        count = samples.shape[1] // self._column
        self._rest = samples[:, count * self._column :]
        if count:
            edges = np.arange(count)[-COLUMNS:] * self._column
            lows, highs, _ = extremes_between(samples[:, : count * self._column], edges)
            slots = (self.view.count("columns") + edges // self._column) % COLUMNS
            data["lows"][:, slots], data["highs"][:, slots] = lows, highs
            data["columns"] += count
        data["rpm"] = rpm

    def on_event(self, event: Event) -> None:
        for channel, _ in event.arrivals:
            self._struck_at_s[channel - self._first_channel] = event.start_s

    def on_reading(self, reading: Reading) -> None:
        data, count = self.view.data, self.view.count("windows")
        with np.errstate(invalid="ignore", over="ignore"):
            power = self._spectrum.power(reading.samples[:, : self._frame])
            data["amplitudes"][count % SPECTRA] = self._spectrum.amplitude(power)
        is_judged = reading.verdicts and not reading.is_stopped
        data["novelty"][count % WINDOWS] = (
            reading.verdicts.novelty if reading.verdicts and is_judged else np.nan
        )
        data["rms"], data["velocity"] = reading.rms, reading.velocity_mm_s
        data["state"] = self._states(reading)
        data["windows"] += 1

    def _states(self, reading: Reading) -> Integers:
        rules, episode = self._rules, reading.episode
        is_unusual = False if reading.unusual_lanes is None else reading.unusual_lanes
        is_unknown = bool(episode and episode.status == "unknown")
        by_rank = {
            "dead": rules.dead.holds,
            "missing": reading.defects == Defect.MISSING,
            "burst": abs(reading.start_s - self._struck_at_s) < _BURST_SHOWN_S,
            "stopped": reading.is_stopped,
            "clipped": rules.clipped.holds,
            "loud": rules.loud.holds | rules.severe.holds,
            "unknown": is_unusual & is_unknown,
            "fault": is_unusual,
        }
        conditions = [np.broadcast_to(own, reading.rms.shape) for own in by_rank.values()]
        return np.select(
            conditions, list(map(TILE_STATES.index, by_rank)), TILE_STATES.index("normal")
        )
