"""A model's report card: from what its training held out, and from labelled data."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from faultlens.core import metrics
from faultlens.core.card import Basis, Card, MapGroup, Study
from faultlens.core.context import Context
from faultlens.core.examples import Examples, class_key, fingerprints
from faultlens.core.manifest import Manifest, Model
from faultlens.core.output import check_folder, make_folder, replacing
from faultlens.core.rejection import Trial
from faultlens.core.text import tr
from faultlens.jobs.example_reading import Labels, entries_of, file_of, files_of, read_examples
from faultlens.jobs.leave_out import study
from faultlens.jobs.models import judge_of
from faultlens.reports.card_page import write_card_page
from faultlens.signal.embedding import flat_map
from faultlens.store.cards import keep_card, kept_card
from faultlens.store.model_file import load_model
from faultlens.vibration.split import groups_of

if TYPE_CHECKING:
    from faultlens.vibration.judge import Judge

_PAGE, _FIGURES = "card.html", "card.json"
_MAP_POINTS, _FEWEST_MAP_POINTS_A_CLASS = 900, 8


@dataclass(frozen=True)
class CardSpec:
    labels: Labels
    model: Path
    leave_out: bool | None = None  # by default, for the one method that trains in seconds
    most_turns: int = 20
    threshold: float | None = None  # a novelty; by default the model's own
    out: Path | None = None  # a folder; without one, the card is kept for the window


@dataclass(frozen=True)
class ExportCardSpec:
    card: Card
    name: str
    out: Path


def _held_out_trial(model: Model) -> Trial | None:
    """The first format of model kept no labels for what it held out."""
    manifest = model.manifest
    if manifest.format_version == 1:
        return None
    labels, predicted, confidence = model.held_out_answers
    names = manifest.class_names
    scores = labels, predicted, model.held_out_novelty, manifest.method, confidence
    return Trial(names, names, manifest.threshold, manifest.simulated, *scores)


def _joined(held_out: Trial, unknown: Trial) -> Trial:
    """Held-out windows of the known classes, with windows of classes that the model lacks."""
    names, labels = held_out.class_names, unknown.labels + len(held_out.class_names)
    return Trial.joined(
        [held_out, replace(unknown, class_names=names + unknown.class_names, labels=labels)]
    )


def _honest_trial(model: Model, examples: Examples, whole: Trial) -> tuple[Basis, Trial]:
    """Leaves out every window that the model has met, as far as that leaves something to test."""
    is_fresh = ~np.isin(fingerprints(examples.windows), model.fingerprints)
    is_known = whole.expected >= 0
    if is_known.any() and set(whole.labels[is_known]) == set(whole.labels[is_known & is_fresh]):
        return "fresh", whole[is_fresh | ~is_known]
    if held_out := _held_out_trial(model):
        return "held_out", _joined(held_out, whole[~is_known])
    return ("learnt" if is_known.any() else "fresh"), whole


def _latent_map(judge: "Judge", examples: Examples, context: Context) -> tuple[MapGroup, ...]:
    context.progress(0, tr("Drawing the latent map"))
    each = max(_FEWEST_MAP_POINTS_A_CLASS, _MAP_POINTS // len(examples.class_names))
    random = np.random.default_rng(0)
    drawn = examples[
        np.concatenate([random.permutation(r)[:each] for r in groups_of(examples.origins.labels)])
    ]
    points = flat_map(judge.detector.embed(drawn.windows, drawn.rpm, context)).round(2)
    known = set(map(class_key, judge.manifest.class_names))
    return tuple(
        MapGroup(
            name=name,
            known=class_key(name) in known,
            x=tuple(points[rows, 0].tolist()),
            y=tuple(points[rows, 1].tolist()),
        )
        for name, rows in zip(drawn.class_names, groups_of(drawn.origins.labels), strict=True)
    )


def _card(
    manifest: Manifest,
    basis: Basis,
    trial: Trial,
    data: str | None = None,
    latent_map: tuple[MapGroup, ...] = (),
    left_out: Study | None = None,
) -> Card:
    return Card(
        manifest=manifest,
        data=data,
        simulated=manifest.simulated or trial.simulated,
        basis=basis,
        confusion=metrics.confusion(trial),
        spreads=metrics.spreads(trial),
        rocs=metrics.rocs(trial),
        calibration_error=metrics.calibration_error(trial),
        disagreement=metrics.disagreement(trial),
        latent_map=latent_map,
        study=left_out,
    )


def latest_card(path: Path, context: Context) -> Card | None:
    """The one last made in the window, or else as much as training itself showed."""
    model = load_model(path)
    trial = _held_out_trial(model)
    return kept_card(model) or (_card(model.manifest, "held_out", trial) if trial else None)


def check_card_folder(folder: Path, labels: Labels) -> None:
    check_folder(folder, [_PAGE, _FIGURES], files_of(labels))


def make_card(spec: CardSpec, context: Context) -> Card:
    entries = entries_of(spec.labels)
    if spec.out:
        check_card_folder(spec.out, spec.labels)
    context.progress(0, tr("Loading the model"))
    stored = load_model(spec.model)
    model = stored if spec.threshold is None else stored.with_threshold(spec.threshold)
    judge, manifest = judge_of(model, spec.model), model.manifest
    leave_out = manifest.method == "signature" if spec.leave_out is None else spec.leave_out
    first = context.part(0, 0.2 if leave_out else 1)
    examples = read_examples(entries, manifest.expects, first.part(0, 0.3)).without_empty_classes()
    basis, trial = _honest_trial(model, examples, judge.test(examples, context))
    latent_map = _latent_map(judge, examples, first.part(0.4, 1))
    left_out = None
    if leave_out:
        step = context.part(0.2, 1)
        left_out = study(
            examples, manifest.expects, manifest.recipe, step, most_turns=spec.most_turns
        )
    card = _card(manifest, basis, trial, file_of(spec.labels).name, latent_map, left_out)
    if spec.out:
        write_card_page(card, spec.model.stem, make_folder(spec.out) / _PAGE)
        with replacing(spec.out / _FIGURES) as draft:
            draft.write_text(card.model_dump_json(), encoding="utf-8")
    else:
        keep_card(stored, card)
    return card


def export_card(spec: ExportCardSpec, context: Context) -> Path:
    write_card_page(spec.card, spec.name, spec.out)
    return spec.out
