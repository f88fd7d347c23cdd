"""The alarm for a signal that the model does not suit, in a source that may mix several kinds."""

from collections.abc import Iterable
from dataclasses import replace

from faultlens.core.alarms import Alarm, Symptom
from faultlens.core.assets import Asset
from faultlens.core.stream import Block
from faultlens.monitoring.ledger import Ledger, Notes

_FILES, _STREAM_S = 10, 10.0


def has_gone(last_s: float, block: Block, asset: Asset) -> bool:
    """Whether a kind of signal that last came then has given way to this block's for good."""
    file_s = block.stream.total_samples / block.stream.sample_rate_hz
    span_s = (_FILES - 0.01) * file_s if asset.machine.feed.kind == "folder" else _STREAM_S
    return abs(block.start_s_of(block.stop) - last_s) > span_s


class Misfits:
    def __init__(self, ledger: Ledger, raised: Iterable[Alarm]) -> None:
        facts = next((alarm.causes[0].facts for alarm in raised if alarm.group == "model"), {})
        self._ledger = ledger
        self._revision, self._last_s = facts.get("revision"), facts.get("last_s", 0.0)

    def on_block(self, block: Block, misfit: str, asset: Asset) -> Notes:
        """A change to the asset may be the mend, so the next signal that suits then ends it."""
        if not misfit:
            if asset.revision != self._revision or has_gone(self._last_s, block, asset):
                yield from self._ledger.is_over("model", block.time)
            return
        self._revision, self._last_s = asset.revision, block.start_s_of(block.stop)
        facts = {"detail": misfit, "revision": self._revision, "last_s": self._last_s}
        symptom = Symptom("model", "model", block.start_s_of(block.start), block.time, facts=facts)
        yield from self._ledger.holds(symptom, self._last_s)
        if block.ends_piece:  # so that the next run knows of the latest
            yield replace(symptom, is_repeat=False)
