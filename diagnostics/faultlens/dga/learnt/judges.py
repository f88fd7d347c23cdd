"""From evidence to opinions. Part of the file format."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Flags, Floats
from faultlens.core.gases import Opinions
from faultlens.dga.learnt.evidence import NORMAL, Evidence, evidence_of, log_levels
from faultlens.dga.learnt.parts import Clouds, Forest

_DOUBT = 0.02  # lets the rules name a fault that the cases lack
LEAST_NORMAL_IF_LOW, _MOST_NORMAL_IF_HIGH = 0.9, 0.02


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))


@dataclass(frozen=True)
class Panel:
    """The forest and the rules, whose opinions multiply."""

    forest: Forest
    clouds: Clouds

    def probabilities(self, evidence: Evidence) -> Floats:
        forest = np.log(self.forest.probabilities(evidence.features) + _DOUBT)
        return softmax(forest + evidence.rule_scores)


def with_opinion(evidence: Evidence, probabilities: Floats) -> Floats:
    return np.hstack([evidence.features, probabilities], dtype=np.float32)


@dataclass(frozen=True)
class Site:
    """What a user's own cases add to a panel."""

    forest: Forest
    clouds: Clouds

    def probabilities(self, evidence: Evidence, of_panel: Floats) -> Floats:
        return self.forest.probabilities(with_opinion(evidence, of_panel))


@dataclass(frozen=True)
class Settings:
    """All are set on cases held out of fitting."""

    sharpness: float
    least_normal: float  # the probability above which a sample is called normal
    least_plausible: float
    least_density: float
    most_gas: float  # of any one gas among the cases, rounded up to a power of ten
    site_say: float = 0
    least_site_density: float = 0


def calibrated(probabilities: Floats, sharpness: float, is_low: Flags, is_high: Flags) -> Floats:
    """Plainly low or high levels settle whether it is normal, whatever the cases taught."""
    scores = sharpness * np.log(probabilities)
    normal = softmax(scores)[:, NORMAL].clip(
        np.where(is_low, LEAST_NORMAL_IF_LOW, 0), np.where(is_high, _MOST_NORMAL_IF_HIGH, 1)
    )
    faults = softmax(np.delete(scores, NORMAL, 1)) * (1 - normal[:, None])
    return np.asarray(np.insert(faults, NORMAL, normal, 1))


@dataclass(frozen=True)
class Judge:
    panel: Panel
    settings: Settings
    site: Site | None = None

    def opinions(self, gases: Floats) -> Opinions:
        evidence, points, settings = evidence_of(gases), log_levels(gases), self.settings
        raw = self.panel.probabilities(evidence)
        is_unfamiliar = self.panel.clouds.log_density(points) < settings.least_density
        if self.site:
            raw += settings.site_say * (self.site.probabilities(evidence, raw) - raw)
            is_unfamiliar &= self.site.clouds.log_density(points) < settings.least_site_density
        is_unfamiliar |= gases.max(1) > settings.most_gas
        probabilities = calibrated(raw, settings.sharpness, evidence.is_low, evidence.is_high)

        classes = np.arange(probabilities.shape[1])
        likeliest_fault = np.where(classes == NORMAL, -1, probabilities).argmax(1)
        is_normal = evidence.is_low | (probabilities[:, NORMAL] > settings.least_normal)
        diagnoses = np.where(is_normal, NORMAL, likeliest_fault)
        plausible = (probabilities >= settings.least_plausible) | (classes == diagnoses[:, None])
        return Opinions(probabilities, diagnoses, plausible, is_unfamiliar)
