"""What a report card says and shows, the same in the window, on its page and in a terminal."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

import numpy as np

from faultlens.core.card import Card, Disagreement, Outcome, Roc, Study
from faultlens.core.labels import class_key
from faultlens.core.rejection import Group
from faultlens.core.scales import scale_of
from faultlens.core.text import listed, sentence, tr, tr_count
from faultlens.reports.figures import PERCENT_TICKS, Axis, Chart, Series, Table
from faultlens.reports.rejection_charts import histogram_chart, rejection_chart
from faultlens.reports.wording import held_out_in_training


def mean_of(values: Iterable[float | None]) -> float | None:
    present = [value for value in values if value is not None]
    return fmean(present) if present else None


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


def decimal(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"


def _basis(card: Card) -> list[str]:
    manifest, held_out = card.manifest, card.held_out_classes
    fresh = sum(sum(row.counts) for row in card.confusion if row.name not in held_out)
    threshold = scale_of(manifest.method).stated(manifest.threshold)
    lines = [tr("The card is for the model's own threshold, {threshold}.", threshold=threshold)]
    if card.data and fresh == card.learnt_windows:
        lines.append(tr("The model has already met every window of {data}.", data=card.data))
    elif card.data:
        lines.append(
            tr_count(
                "Tested on {count} window of {data} that the model has not met.",
                "Tested on {count} windows of {data} that the model has not met.",
                fresh - card.learnt_windows,
                data=card.data,
            )
        )
    if len(held_out) == len(manifest.classes):
        lines.append(tr("The known classes are tested on the windows that training held out."))
    elif held_out:
        names = listed(held_out)
        lines.append(tr("What training held out stands in for {names}.", names=names))
    if count := card.learnt_windows:
        lines.append(
            tr("It learnt from {count:,} more that count here, which flatters it.", count=count)
        )
    return lines


def _disagreement(card: Card) -> list[str]:
    turns = card.study.by_class if card.study else ()
    found: list[Disagreement | None] = [turn.disagreement for turn in turns] or [card.disagreement]
    known = mean_of(each.known for each in found if each)
    unknown = mean_of(each.unknown for each in found if each)
    lines = []
    if known is not None:
        lines.append(tr("Two members disagree on {share:.1%} of known windows.", share=known))
    if unknown is not None:
        lines.append(tr("They disagree on {share:.1%} of unknown ones.", share=unknown))
    return lines


def _left_out(card: Card) -> list[str]:
    if not (study := card.study):
        return [tr("No class or condition has been left out.")]
    by_class = (
        tr(
            "{count} of {classes} classes were left out in turn. The method learnt three quarters "
            "of the others afresh, set its own threshold, and was tested on the rest.",
            count=len(study.by_class),
            classes=study.classes,
        )
        if study.by_class
        else tr("No class could be left out.")
    )
    by_condition = (
        tr(
            "{count} of {conditions} conditions were left out in turn, and all the others learnt.",
            count=len(study.by_condition),
            conditions=study.conditions,
        )
        if study.by_condition
        else tr("No condition could be left out, so nothing here speaks for a new load or speed.")
    )
    return [by_class, by_condition, *map(sentence, study.skipped)]


def headline(card: Card) -> list[str]:
    """Each table in a sentence or two."""
    keys, lines = list(map(class_key, card.manifest.class_names)), []
    if known := [row for row in card.confusion if row.known]:
        count = sum(sum(row.counts) for row in known)
        lines.append(
            tr(
                "Of {count:,} windows of known classes, {right:.1%} were named rightly "
                "and {unknown:.1%} called unknown.",
                count=count,
                right=sum(row.counts[keys.index(class_key(row.name))] for row in known) / count,
                unknown=sum(row.counts[-1] for row in known) / count,
            )
        )
    if strangers := [row for row in card.confusion if not row.known]:
        count = sum(sum(row.counts) for row in strangers)
        lines.append(
            tr(
                "Of {count:,} windows of classes not learnt, {caught:.1%} were caught as unknown.",
                count=count,
                caught=sum(row.counts[-1] for row in strangers) / count,
            )
        )
    return [*lines, *_study_headline(card.study)] if card.study else lines


def _study_headline(study: Study) -> list[str]:
    lines = []
    if (caught := mean_of(turn.caught for turn in study.by_class)) is not None:
        lines.append(
            tr("Of a class left out, {share:.1%} was caught as unknown, on average.", share=caught)
        )
    if (right := mean_of(turn.named_rightly for turn in study.by_condition)) is not None:
        lines.append(
            tr("At a condition left out, {share:.1%} was named rightly, on average.", share=right)
        )
    return lines


def statements(card: Card) -> list[str]:
    """What was held out, and the figures that need no table."""
    lines = [held_out_in_training(card.manifest), *_basis(card), *_left_out(card)]
    lines.append(tr("The figures speak for these machines and parts alone."))
    if card.calibration_error is not None:
        error = 100 * card.calibration_error
        lines.append(tr("Confidence is off by {error:.1f} points on average.", error=error))
    return [*lines, *_disagreement(card), *([tr("The data is simulated.")] * card.simulated)]


def confusion_table(card: Card) -> Table:
    names = card.manifest.class_names
    keys, rows, shades = list(map(class_key, names)), [], []
    for row in card.confusion:
        right = keys.index(class_key(row.name)) if row.known else len(names)
        name = f"{right + 1}. {row.name}" if row.known else tr("{name} (not learnt)", name=row.name)
        rows.append([name, *(f"{count:,}" if count else "" for count in np.roll(row.counts, 1))])
        shares = np.array(row.counts) / sum(row.counts)
        signed = np.where(np.arange(len(shares)) == right, shares, -shares)
        shades.append([0, *np.roll(signed, 1).tolist()])
    in_rows = {class_key(row.name) for row in card.confusion}  # their rows give their numbers
    numbers = (str(n) if class_key(name) in in_rows else name for n, name in enumerate(names, 1))
    header = [tr("True class"), tr("Unknown"), *numbers]
    return Table(tr("Confusion matrix: what each class was called"), header, rows, shades)


def _turn_table(title: str, turns: Sequence[Outcome]) -> Table:
    columns: dict[str, tuple[Callable[[float | None], str], list[float | None]]] = {
        tr("Named rightly"): (percent, [turn.named_rightly for turn in turns]),
        tr("False unknowns"): (percent, [turn.false_unknown for turn in turns]),
        tr("Unknowns caught"): (percent, [turn.caught for turn in turns]),
        tr("ROC area"): (decimal, [turn.roc.area if turn.roc else None for turn in turns]),
    }
    filled = {
        name: [words(value) for value in (mean_of(values), *values)]
        for name, (words, values) in columns.items()
        if mean_of(values) is not None
    }
    names = [tr("Mean"), *(turn.left_out for turn in turns)]
    return Table(title, [tr("Left out"), *filled], list(zip(names, *filled.values(), strict=True)))


def study_tables(card: Card) -> list[Table]:
    if not card.study:
        return []
    turns = {
        tr("Leaving one class out"): card.study.by_class,
        tr("Leaving one condition out"): card.study.by_condition,
    }
    return [_turn_table(title, own) for title, own in turns.items() if own]


def _roc_chart(title: str, rocs: Sequence[Roc]) -> Chart:
    series = [
        Series(
            f"{roc.area:.3f} {roc.name}",
            "line",
            100 * np.array(roc.false_unknown),
            100 * np.array(roc.caught),
        )
        for roc in rocs
    ]
    across = Axis(tr("Known windows called unknown"), 0, 100, PERCENT_TICKS)
    return Chart(title, across, Axis(tr("Unknowns caught"), 0, 100, PERCENT_TICKS), series)


def _map_chart(card: Card) -> Chart:
    series = [
        Series(
            group.name, "dots" if group.known else "crosses", np.array(group.x), np.array(group.y)
        )
        for group in card.latent_map
    ]
    axes = []
    for number, values in enumerate(([s.x for s in series], [s.y for s in series]), 1):
        low, high = np.concatenate(values).min() - 1, np.concatenate(values).max() + 1
        axes.append(
            Axis(tr("t-SNE {number} (no unit)", number=number), float(low), float(high), ())
        )
    are_all_known = all(group.known for group in card.latent_map)
    title = tr("Latent map") if are_all_known else tr("Latent map (× is not learnt)")
    return Chart(title, axes[0], axes[1], series)


def charts(card: Card) -> list[Chart]:
    scale, threshold = scale_of(card.manifest.method), card.manifest.threshold
    groups = [Group(each.unknown_class, np.array(each.novelty)) for each in card.spreads]
    title = tr("Rejection curve, {threshold}", threshold=scale.stated(threshold))
    found = [
        rejection_chart(title, groups, threshold, scale),
        histogram_chart(groups, threshold, scale),
    ]
    if card.rocs:
        found.append(_roc_chart(tr("ROC, with its area, of each class not learnt"), card.rocs))
    if card.study and (rocs := [turn.roc for turn in card.study.by_class if turn.roc]):
        found.append(_roc_chart(tr("ROC, with its area, of each class left out"), rocs))
    return [*found, _map_chart(card)] if card.latent_map else found


def card_text(card: Card) -> str:
    words = "\n".join([*headline(card), *statements(card)])
    return "\n\n".join([words, *(table.as_text() for table in study_tables(card))])
