"""A burst as an event: all channels, how it arrived, and what the model makes of it."""

from typing import Any

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.events import Capture, Character, Event, Region
from faultlens.core.stream import Block, Stream
from faultlens.core.verdicts import Status
from faultlens.core.windows import Windows
from faultlens.monitoring.critic import Critic
from faultlens.monitoring.tape import Tape
from faultlens.signal.arrivals import Locator, arrival_samples, is_simultaneous, lacks_ring_down
from faultlens.signal.bursts import Burst
from faultlens.signal.likeness import burst_likeness
from faultlens.signal.loudness import BAND, PEAK, WIDE, in_band

LEAD_SHARE = 0.1  # of a capture, and of the window that is judged, lies before the onset
_MOST_ARRIVALS = 16
_MOST_DB = 140.0  # above a background of exact silence


class BurstEvents:
    def __init__(self, stream: Stream, critic: Critic | None, length: int) -> None:
        self._stream, self._critic, self._length = stream, critic, length
        placed = {row: at for row, at in enumerate(stream.positions_m) if at is not None}
        self._places = {row: place for place, row in enumerate(placed)}
        self._positions_m = np.array(list(placed.values()))
        self._locator = Locator(self._positions_m) if len(set(placed.values())) > 1 else None

    def __call__(self, burst: Burst, tape: Tape, block: Block) -> Event:
        stream, rate = self._stream, self._stream.sample_rate_hz
        start = _start_around(burst.onset, self._length, tape)
        samples = tape.read(start, start + self._length)
        rows = np.argsort(-burst.rise_db[[BAND, WIDE]].max(0), kind="stable")
        rows = rows[burst.heard[rows]][:_MOST_ARRIVALS]
        with np.errstate(invalid="ignore", over="ignore"):
            there = np.ma.masked_invalid(samples[rows])
            centred = (there - there.mean(1, keepdims=True)).filled(0)
        heard = centred if burst.is_low_pitched else in_band(centred, rate)
        arrivals, row = arrival_samples(heard), int(rows[0])
        order = np.argsort(arrivals, kind="stable")
        delays_s = (arrivals[order] - arrivals.min()) / rate
        character = self._character(burst, rows, heard, arrivals)
        peak, onset = float(np.abs(centred[0]).max()), start + int(arrivals.min())
        above_db = np.fmax(
            burst.loudest_db[PEAK, row] - burst.usual_db[BAND, row],
            20 * np.log10(peak + 1e-30) - burst.usual_db[WIDE, row],
        )
        return Event(
            "burst",
            block.start_s_of(onset),
            (start + samples.shape[1] - onset) / rate,
            block.time_of(onset),
            block.piece.name,
            onset / rate,
            stream.channels[row],
            stream.names[row],
            peak,
            stream.units[row],
            round(min(float(above_db), _MOST_DB), 1),
            character,
            tuple(
                zip((rows[order] + stream.channels.start).tolist(), delays_s.tolist(), strict=True)
            ),
            self._region(rows[order], delays_s) if character == "mechanical" else (),
            rpm=None if np.isnan(block.rpm) else block.rpm,
            simulated=stream.simulated,
            likeness=tuple(burst_likeness(centred[0], onset - start).tolist()),
            capture=Capture.of(samples[None], stream, onset - start),
            **self._opinion(burst.onset, rows, tape, block.rpm),
        )

    def _character(
        self, burst: Burst, rows: Integers, heard: Floats, arrivals: Integers
    ) -> Character:
        if not burst.fades(rows[0]):
            return "sustained"
        span_m = None
        if all(row in self._places for row in rows):
            own = self._positions_m[[self._places[row] for row in rows]]
            span_m = float(np.linalg.norm(own - own[:, None], axis=-1).max())
        # Without positions, two or three channels may well be the axes of one sensor.
        may_tell = not burst.is_low_pitched and (span_m is not None or len(burst.heard) > 3)
        if may_tell and is_simultaneous(heard, arrivals, span_m, self._stream.sample_rate_hz):
            return "pickup"
        if lacks_ring_down(heard[0], 10 ** (burst.usual_db[BAND, rows[0]] / 20)):
            return "pickup"
        return "one_sensor" if len(rows) == 1 < len(burst.heard) else "mechanical"

    def _region(self, rows: Integers, delays_s: Floats) -> Region:
        is_placed = np.array([row in self._places for row in rows])
        if not self._locator or is_placed.sum() < 2:
            return ()
        places = np.array([self._places[row] for row in rows[is_placed]])
        return self._locator.region(places, delays_s[is_placed], self._stream.sample_rate_hz)

    def _opinion(self, onset: int, rows: Integers, tape: Tape, rpm: float) -> dict[str, Any]:
        """Where channels are judged apart, on the strongest that is not clipped."""
        if not (critic := self._critic):
            return {}
        start = _start_around(onset, critic.window_samples, tape)
        samples = tape.read(start, start + critic.window_samples)
        if samples.shape[1] < critic.window_samples:
            return {"status": "invalid"}
        for row in rows.tolist() if critic.per_channel else [0]:
            own = slice(row, row + 1) if critic.per_channel else slice(None)
            windows = Windows(samples[None, own], np.array([start]))
            verdicts = critic.judge(windows, self._stream.channels[own], rpm)
            if verdicts.status(critic.threshold)[0] != Status.INVALID:
                break
        return critic.opinion(verdicts, 0)


def _start_around(onset: int, length: int, tape: Tape) -> int:
    return max(tape.start, min(onset - round(LEAD_SHARE * length), tape.stop - length))
