"""A model at work: windows in, verdicts out."""

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.examples import Examples
from faultlens.core.manifest import Model
from faultlens.core.rejection import Trial
from faultlens.core.speeds import outside_learnt_speeds
from faultlens.core.text import tr
from faultlens.core.verdicts import ALL_CHANNELS, Defect, Note, Verdicts
from faultlens.core.windows import Windows
from faultlens.signal.quality import find_defects
from faultlens.vibration.exemplars import Exemplars, band_levels_db
from faultlens.vibration.methods import detector_class
from faultlens.vibration.scores import Detector, Scores


class Judge:
    def __init__(self, model: Model) -> None:
        self.model, self.manifest = model, model.manifest
        self.fingerprints = model.fingerprints
        self._provisional = np.array([summary.provisional for summary in self.manifest.classes])
        try:
            self.detector: Detector = detector_class(self.manifest.method).load(model)
            self.exemplars = Exemplars.load(model)
            self._rehearse()
        except (LookupError, RuntimeError, TypeError, ValueError) as error:
            raise InputError(
                tr("the model is damaged: its weights do not fit its manifest.")
            ) from error

    def _rehearse(self) -> None:
        """Arrays that do not fit show now, rather than in the middle of a scan."""
        expects = self.manifest.expects
        shape = 2, expects.channels, expects.window_samples
        noise = np.random.default_rng(0).standard_normal(shape, np.float32)
        if self.manifest.method == "signature":  # torch checks its own shapes as it loads
            self.detector.score(noise, np.array([np.nan, 1000]), Context())
        if self.exemplars:
            self.exemplars.likeness(band_levels_db(noise, expects)[0], len(self._provisional) - 1)

    def _notes(self, scores: Scores, rpm: Floats) -> Integers:
        outside = outside_learnt_speeds(rpm, self.manifest.speeds_rpm)
        notes = outside * Note.OUTSIDE_SPEEDS + self._provisional[scores.label] * Note.PROVISIONAL
        return np.asarray(notes if scores.louder is None else notes + scores.louder * Note.LOUDER)

    def __call__(
        self, windows: Windows, channels: range, chosen: int | None, rpm: float, context: Context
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
        labels, notes = np.zeros(len(starts), np.int16), np.zeros(len(starts), np.uint8)
        confidence, novelty = np.full((2, len(starts)), np.nan, np.float32)
        if (sound := defects == Defect.NONE).any():
            speeds = np.full(np.count_nonzero(sound), rpm)
            scores = self.detector.score(
                samples if sound.all() else samples[sound], speeds, context
            )
            labels[sound], notes[sound] = scores.label, self._notes(scores, speeds)
            confidence[sound], novelty[sound] = scores.confidence, scores.novelty
        return Verdicts(starts, channel_column, defects, labels, confidence, novelty, notes)

    def trial(
        self, scores: Scores, labels: Integers, class_names: tuple[str, ...], simulated: bool
    ) -> Trial:
        manifest = self.manifest
        return Trial(
            manifest.class_names,
            class_names,
            manifest.threshold,
            simulated,
            labels,
            scores.label,
            scores.novelty,
            manifest.method,
            scores.confidence,
            None if scores.votes is None else scores.votes.argmax(2),
        )

    def test(self, examples: Examples, context: Context) -> Trial:
        scores = self.detector.score(examples.windows, examples.rpm, context)
        return self.trial(scores, examples.origins.labels, examples.class_names, examples.simulated)
