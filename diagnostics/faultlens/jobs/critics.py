"""A model made ready for a stream."""

from typing import TYPE_CHECKING

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.stream import Stream
from faultlens.core.text import tr
from faultlens.core.verdicts import Verdicts
from faultlens.core.windows import Windows
from faultlens.jobs.expectations import factor_for
from faultlens.monitoring.critic import Critic

if TYPE_CHECKING:
    from faultlens.vibration.judge import Judge


def critic_for(judge: "Judge", stream: Stream) -> Critic:
    manifest, expects = judge.manifest, judge.manifest.expects
    factor = factor_for(expects, stream)
    if (stream.record_samples or expects.window_samples) < expects.window_samples:
        raise InputError(
            tr(
                "holds {have:g} s at a stretch, and the model needs {want:g} s.",
                have=(stream.record_samples or 0) / stream.sample_rate_hz,
                want=expects.window_s,
            )
        )

    def judged(windows: Windows, channels: range, rpm: float) -> Verdicts:
        return judge(windows.scaled(factor), channels, None, rpm, Context())

    return Critic(
        judged,
        manifest.class_names,
        manifest.threshold,
        expects.window_samples,
        expects.per_channel,
        judge.exemplars.quietest_rms() / factor if judge.exemplars else None,
    )
