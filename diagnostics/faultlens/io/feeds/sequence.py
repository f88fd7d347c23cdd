"""Numbered messages as blocks: repeats are dropped, and losses are measured."""

import math
import zlib
from collections import deque
from dataclasses import replace
from datetime import tzinfo

from faultlens.core.assets import FeedSettings
from faultlens.core.errors import InputError, naming
from faultlens.core.recording import CHANNELS, SAMPLES, SignalInfo
from faultlens.core.site_time import stated_time
from faultlens.core.stream import Block, Past, Piece, Stream
from faultlens.core.text import tr
from faultlens.io.feeds.messages import decoded

_REMEMBERED = 256
_LONGEST_GAP_S = 31 * 86_400  # a greater jump is a sender that numbers afresh
_DRIFT_S = 2.0


class Sequence:
    def __init__(self, settings: FeedSettings, name: str, past: Past, zone: tzinfo) -> None:
        self._source, self._name, self._zone = settings.source(), name, zone
        before = past.find(name)
        self._last = before.mark if before else None
        self._piece, self._end_s = Piece(name), past.end_s
        self._seen: deque[tuple[int, int]] = deque(maxlen=_REMEMBERED)
        self._previous: Block | None = None

    def block(self, payload: bytes, received_at: float) -> Block | None:
        header, samples = decoded(payload)
        if (identity := (header.sequence, zlib.crc32(payload))) in self._seen:
            return None  # a broker may deliver a message twice
        info = SignalInfo(
            self._name,
            samples.shape,
            (CHANNELS, SAMPLES),
            header.sample_rate_hz,
            unit=header.unit,
            rpm=header.rpm,
            channel_names=header.channel_names,
        )
        with naming(self._name):
            info = info.overruled_by(replace(self._source, layout=None))
        if (rate := info.sample_rate_hz) is None:
            raise InputError(tr("Message {number} has no sample_rate_hz.", number=header.sequence))
        stream = replace(Stream.described(info, self._source.channel), record_samples=None)
        length_s, previous = samples.shape[1] / rate, self._previous
        missed = 0 if self._last is None else header.sequence - self._last - 1
        lost_s = missed * length_s if 0 <= missed * length_s < _LONGEST_GAP_S else math.nan
        time = received_at - length_s
        stated = stated_time(
            header.start_time.isoformat() if header.start_time else None, self._zone
        )
        due = previous.time_of(previous.stop) if previous else time
        is_a_snapshot = stated is not None and abs(stated - due) > max(_DRIFT_S, length_s)
        if previous and not missed and not is_a_snapshot and stream.is_like(previous.stream):
            start = previous.stop
            time = due if abs(time - due) < _DRIFT_S else time
        else:
            origin_s = self._end_s + (0 if math.isnan(lost_s) else lost_s)
            start, self._piece = 0, Piece(self._name, origin_s=origin_s)
        own = samples[stream.channels.start : stream.channels.stop] * info.gain
        piece = replace(self._piece, mark=header.sequence)
        block = Block(stream, piece, start, own, stated or time, info.running_rpm, lost_s=lost_s)
        self._seen.append(identity)
        self._last, self._previous = header.sequence, block
        self._end_s = block.start_s_of(block.stop)
        return block
