"""A model at work: windows in, verdicts out."""

import numpy as np

from faultlens.core.context import Context
from faultlens.core.manifest import Model
from faultlens.core.verdicts import ALL_CHANNELS, Defect, Verdicts
from faultlens.core.windows import Windows
from faultlens.signal.quality import find_defects
from faultlens.vibration.vae.detector import VaeDetector


class Judge:
    def __init__(self, model: Model) -> None:
        self.manifest = model.manifest
        self.fingerprints = model.fingerprints
        self.detector = VaeDetector.load(model)

    def __call__(
        self, windows: Windows, channels: range, chosen: int | None, context: Context
    ) -> Verdicts:
        """Judge windows of these channels, which are already at the model's rate and unit.

        Verdicts name their channel if each is judged apart, or if the user has `chosen` one.
        """
        samples, starts = windows.samples, windows.starts
        channel_column = np.full(len(starts), ALL_CHANNELS if chosen is None else chosen, np.int16)
        if self.manifest.expects.per_channel:
            samples = samples.reshape(-1, 1, samples.shape[-1])
            channel_column = np.tile(np.array(channels, np.int16), len(starts))
            starts = starts.repeat(len(channels))
        defects = find_defects(samples)
        labels = np.zeros(len(starts), np.int16)
        confidence, novelty = np.full((2, len(starts)), np.nan, np.float32)
        if (sound := defects == Defect.NONE).any():
            scores = self.detector.score(samples if sound.all() else samples[sound], context)
            labels[sound], confidence[sound], novelty[sound] = scores
        return Verdicts(starts, channel_column, defects, labels, confidence, novelty)
