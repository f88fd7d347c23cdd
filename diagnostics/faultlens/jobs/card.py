"""A model's report card: from what its training held out, and from labelled data."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from faultlens.core import metrics
from faultlens.core.arrays import Flags
from faultlens.core.card import Card, MapGroup
from faultlens.core.context import Context
from faultlens.core.examples import Examples
from faultlens.core.labels import class_key
from faultlens.core.manifest import Manifest, Model
from faultlens.core.output import check_folder, make_folder, replacing
from faultlens.core.rejection import Trial
from faultlens.core.text import listed, tr
from faultlens.jobs.example_reading import Labels, entries_of, file_of, files_of, read_examples
from faultlens.jobs.leave_out import study
from faultlens.jobs.met_before import met_before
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


def _joined(held_out: Trial, fresh: Trial) -> Trial:
    """Held-out windows of some classes, with fresh windows of the others."""
    names, labels = held_out.class_names, fresh.labels + len(held_out.class_names)
    return Trial.joined(
        [held_out, replace(fresh, class_names=names + fresh.class_names, labels=labels)]
    )


def _honest_trial(model: Model, whole: Trial, met: Flags) -> tuple[Trial, tuple[str, ...], int]:
    """Every window that is fresh. A known class with none falls back on what training held out.

    Also returns those classes, and the number of windows that had to count though they were met.
    """
    is_fresh, names = ~met, model.manifest.class_names
    lacking = np.setdiff1d(np.arange(len(names)), whole.expected[is_fresh])
    if (held_out := _held_out_trial(model)) is None:
        stands_in = np.isin(whole.expected, lacking)
        return whole[is_fresh | stands_in], (), int(stands_in.sum())
    trial = _joined(held_out[np.isin(held_out.labels, lacking)], whole[is_fresh])
    return trial, tuple(names[label] for label in lacking), 0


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


def _card(manifest: Manifest, trial: Trial) -> Card:
    return Card(
        manifest=manifest,
        data=None,
        simulated=manifest.simulated or trial.simulated,
        held_out_classes=manifest.class_names,
        learnt_windows=0,
        confusion=metrics.confusion(trial),
        spreads=metrics.spreads(trial),
        rocs=metrics.rocs(trial),
        calibration_error=metrics.calibration_error(trial),
        disagreement=metrics.disagreement(trial),
        latent_map=(),
        study=None,
    )


def latest_card(path: Path, context: Context) -> Card | None:
    """The one last made in the window, or else as much as training itself showed."""
    model = load_model(path)
    trial = _held_out_trial(model)
    return kept_card(model) or (_card(model.manifest, trial) if trial else None)


def check_card_folder(folder: Path, labels: Labels) -> None:
    check_folder(folder, [_PAGE, _FIGURES], files_of(labels))


def make_card(spec: CardSpec, context: Context) -> Card:
    entries = entries_of(spec.labels)
    if spec.out:
        check_card_folder(spec.out, spec.labels)
    context.progress(0, tr("Loading the model"))
    model = load_model(spec.model)
    judge, manifest = judge_of(model, spec.model), model.manifest
    leave_out = manifest.method == "signature" if spec.leave_out is None else spec.leave_out
    first = context.part(0, 0.2 if leave_out else 1)
    examples = read_examples(entries, manifest.expects, first.part(0, 0.3)).without_empty_classes()
    kept, whole = judge.exemplars, judge.test(examples, context)
    met = met_before(
        examples, model, *((kept.files, kept.places) if kept else ([], np.zeros(0, int)))
    )
    if (renamed := met & (whole.expected < 0)).any():
        names = (whole.class_names[label] for label in np.unique(whole.labels[renamed]))
        context.notice(
            tr(
                "The model learnt windows of {names} under another name, so they are left out. "
                "Check that the classes are named alike.",
                names=listed(names),
            )
        )
    trial, held_out_classes, learnt_windows = _honest_trial(model, whole, met)
    latent_map = _latent_map(judge, examples, first.part(0.4, 1))
    left_out = None
    if leave_out:
        step = context.part(0.2, 1)
        left_out = study(
            examples, manifest.expects, manifest.recipe, step, most_turns=spec.most_turns
        )
    from_the_data = {
        "data": file_of(spec.labels).name,
        "held_out_classes": held_out_classes,
        "learnt_windows": learnt_windows,
        "disagreement": metrics.disagreement(whole[~met]),
        "latent_map": latent_map,
        "study": left_out,
    }
    card = _card(manifest, trial).model_copy(update=from_the_data)
    if spec.out:
        write_card_page(card, spec.model.stem, make_folder(spec.out) / _PAGE)
        with replacing(spec.out / _FIGURES) as draft:
            draft.write_text(card.model_dump_json(), encoding="utf-8")
    else:
        keep_card(model, card)
    return card


def export_card(spec: ExportCardSpec, context: Context) -> Path:
    write_card_page(spec.card, spec.name, spec.out)
    return spec.out
