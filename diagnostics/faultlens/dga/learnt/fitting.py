"""Fit a judge to cases, with every setting taken from folds that were held out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.context import Context
from faultlens.core.gases import CLASSES, Cases
from faultlens.core.text import tr
from faultlens.dga.learnt.evidence import NORMAL, evidence_of, from_log_levels, log_levels
from faultlens.dga.learnt.folds import FOLDS, dealt
from faultlens.dga.learnt.judges import (
    LEAST_NORMAL_IF_LOW,
    Judge,
    Panel,
    Settings,
    Site,
    calibrated,
    with_opinion,
)
from faultlens.dga.learnt.parts import Clouds, Forest

_MISSED_BY_THE_SET, _FAULTS_CALLED_NORMAL, _CALLED_UNFAMILIAR = 0.1, 0.014, 0.01
_SHARPNESSES = np.geomspace(0.5, 2, 29)
_SHARPNESS_PULL = 20  # towards 1, so that a few easy cases do not make it overconfident
_SITE_SAYS = np.linspace(0, 0.9, 10)
_REHEARSED, _LEAST_REHEARSED, _CASE_WEIGHT = 300, 0.1, 6


def held_out(folds: Integers, context: Context) -> Iterator[tuple[Flags, Context]]:
    for number, fold in enumerate(np.unique(folds)):
        step = context.step(number, FOLDS)
        step.progress(0, tr("Learning from the cases"))
        yield folds == fold, step


def _lower_bound(values: Floats, share: float) -> float:
    """What a fresh value falls below that often at most, as far as there are enough to tell."""
    return float(np.sort(values)[max(int(share * (len(values) + 1)) - 1, 0)])


def _of_the_truth(probabilities: Floats, cases: Cases) -> Floats:
    return probabilities[np.arange(len(cases)), cases.labels]


def _surprise(probabilities: Floats, cases: Cases) -> float:
    return float(-np.log(_of_the_truth(probabilities, cases) + 1e-9).sum())


def _least_normal(of_faults: Floats, is_low: Flags) -> float:
    """Faults at plainly low levels are called normal at any setting, so they cannot push it up."""
    if is_low.all():
        return 0.5
    least = min(-_lower_bound(-of_faults, _FAULTS_CALLED_NORMAL), of_faults[~is_low].max())
    return float(np.clip(least, 0.5, LEAST_NORMAL_IF_LOW))


def _settings(cases: Cases, raw: Floats, densities: Floats) -> Settings:
    evidence = evidence_of(cases.gases)
    tried = {
        s: calibrated(raw, s, evidence.is_low, evidence.is_high) for s in _SHARPNESSES.tolist()
    }
    sharpness = min(
        tried, key=lambda s: _surprise(tried[s], cases) + _SHARPNESS_PULL * np.log(s) ** 2
    )
    probabilities, is_fault = tried[sharpness], cases.labels != NORMAL
    return Settings(
        sharpness,
        _least_normal(probabilities[is_fault, NORMAL], evidence.is_low[is_fault]),
        _lower_bound(_of_the_truth(probabilities, cases), _MISSED_BY_THE_SET),
        _lower_bound(densities, _CALLED_UNFAMILIAR),
        float(10 ** np.ceil(np.log10(cases.gases.max(initial=1)))),
    )


def _panel(cases: Cases, seed: int) -> Panel:
    forest = Forest.fit(evidence_of(cases.gases).features, cases.labels, seed)
    return Panel(forest, Clouds.fit(log_levels(cases.gases), seed))


def _site(panel: Panel, cases: Cases, seed: int) -> Site:
    """Made-up samples, as the panel judges them, keep its view wherever the site has no cases."""
    evidence = evidence_of(
        np.vstack([cases.gases, from_log_levels(panel.clouds.draw(_REHEARSED, seed))])
    )
    of_panel = panel.probabilities(evidence)
    weights = np.where(of_panel > _LEAST_REHEARSED, of_panel, 0)
    weights[: len(cases)] = _CASE_WEIGHT * np.eye(len(CLASSES))[cases.labels]
    rows, labels = np.nonzero(weights)
    forest = Forest.fit(with_opinion(evidence, of_panel)[rows], labels, seed, weights[rows, labels])
    return Site(forest, Clouds.fit(log_levels(cases.gases), seed))


def fit_afresh(cases: Cases, groups: Integers, seed: int, context: Context) -> Judge:
    raw, densities = np.empty((len(cases), len(CLASSES))), np.empty(len(cases))
    for held, _ in held_out(dealt(cases.labels, groups, seed), context):
        panel = _panel(cases[~held], seed)
        raw[held] = panel.probabilities(evidence_of(cases.gases[held]))
        densities[held] = panel.clouds.log_density(log_levels(cases.gases[held]))
    return Judge(_panel(cases, seed), _settings(cases, raw, densities))


def adapt(base: Judge, cases: Cases, groups: Integers, seed: int, context: Context) -> Judge:
    """The site gets the say that its held-out cases earn, and never makes the judge bolder."""
    of_panel = base.panel.probabilities(evidence_of(cases.gases))
    of_site, densities = np.empty_like(of_panel), np.empty(len(cases))
    for held, _ in held_out(dealt(cases.labels, groups, seed), context):
        site = _site(base.panel, cases[~held], seed)
        of_site[held] = site.probabilities(evidence_of(cases.gases[held]), of_panel[held])
        densities[held] = site.clouds.log_density(log_levels(cases.gases[held]))
    tried = {say: of_panel + say * (of_site - of_panel) for say in _SITE_SAYS.tolist()}
    say = min(tried, key=lambda each: _surprise(tried[each], cases))
    own = _settings(cases, tried[say], densities)
    settings = replace(
        base.settings,
        sharpness=min(own.sharpness, base.settings.sharpness),
        least_normal=max(own.least_normal, base.settings.least_normal),
        least_plausible=min(own.least_plausible, base.settings.least_plausible),
        most_gas=max(own.most_gas, base.settings.most_gas),
        site_say=say,
        least_site_density=_lower_bound(densities, _MISSED_BY_THE_SET),
    )
    return Judge(base.panel, settings, _site(base.panel, cases, seed))
