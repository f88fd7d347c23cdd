"""Decisions, groups and a model's next version, in words and pictures."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.change import Change, ClassChange, Outcome, Side
from faultlens.core.events import StoredEvent
from faultlens.core.rejection import Group
from faultlens.core.scales import scale_of
from faultlens.core.text import tr, tr_count
from faultlens.reports.analysis.common import axis_around
from faultlens.reports.figures import Axis, Chart, Series, Table
from faultlens.reports.rejection_charts import rejection_chart

_NOTABLE_LOSS, _ENOUGH = 0.01, 0.9


def decision_words(kind: str, text: str) -> str:
    return {
        "condition": tr("{name}, at a new operating condition", name=text),
        "sensor": tr("Sensor fault"),
    }.get(kind, text)


def finding(stored: StoredEvent) -> str:
    words = decision_words(stored.decision, stored.decided)
    return tr("The reviewer's finding: {words}.", words=words)


def decided(kind: str, text: str, count: int) -> str:
    return tr_count(
        "{count} event: {words}", "{count} events: {words}", count, words=decision_words(kind, text)
    )


def recognised(count: int) -> str:
    return tr_count(
        "It knows {count} event that waited for review, which is now under “Known to the model”.",
        "It knows {count} events that waited for review, which are now under “Known to the model”.",
        count,
    )


def sensors_words(sensors: Iterable[str]) -> str:
    names = set(sensors)
    return names.pop() if len(names) == 1 else tr("{count} sensors", count=len(names))


def map_chart(places: Mapping[str, Floats] | None) -> Chart:
    if not places:
        return Chart("", Axis("", 0, 1, ()), Axis("", 0, 1, ()), [])
    series = [Series(name, "dots", own[:, 0], own[:, 1]) for name, own in places.items() if name]
    series.append(Series(tr("These"), "crosses", places[""][:, 0], places[""][:, 1], plain=True))
    every = np.concatenate(list(places.values()))
    across, upright = (axis_around("", every[:, n]) for n in (0, 1))
    axes = (Axis("", axis.low, axis.high, ()) for axis in (across, upright))
    return Chart(tr("Latent map"), next(axes), next(axes), series)


def _shares(outcome: Outcome | None) -> tuple[str, str]:
    return (
        (f"{outcome.named_rightly:.1%}", f"{outcome.called_unknown:.1%}") if outcome else ("", "")
    )


def _loss(own: ClassChange) -> float:
    return own.old.named_rightly - own.new.named_rightly if own.old and not own.is_new else 0.0


def change_table(change: Change) -> Table:
    header = (
        tr("Class"),
        tr("New examples"),
        tr("Right, old"),
        tr("Right, new"),
        tr("Unknown, old"),
        tr("Unknown, new"),
    )
    rows, shades = [], []
    for own in change.classes:
        (right_before, unknown_before), (right, unknown) = _shares(own.old), _shares(own.new)
        name = tr("{name} (new)", name=own.name) if own.is_new else own.name
        rows.append((name, f"{own.fresh_windows:,}", right_before, right, unknown_before, unknown))
        is_poor = _loss(own) > _NOTABLE_LOSS or own.new.named_rightly < _ENOUGH
        shades.append((0, 0, 0, -0.5 if is_poor else 0, 0, 0))
    title = tr("Tested on examples that were kept back from training")
    return Table(
        f"{title} ({tr('simulated data')})" if change.simulated else title, header, rows, shades
    )


def change_findings(change: Change) -> list[str]:
    lines = [
        tr(
            "“{name}” does worse: it is named rightly {now:.1%} of the time, down from {then:.1%}.",
            name=own.name,
            now=own.new.named_rightly,
            then=own.new.named_rightly + _loss(own),
        )
        for own in change.classes
        if _loss(own) > _NOTABLE_LOSS
    ]
    lines += [
        tr(
            "“{name}” is named rightly only {share:.0%} of the time. Label more of it.",
            name=own.name,
            share=own.new.named_rightly,
        )
        for own in change.classes
        if own.new.named_rightly < _ENOUGH
    ]
    caveat = tr("Its limits were set on these same examples, so new data may do a little worse.")
    if change.old and not lines:
        lines.append(tr("No class that it knew is named rightly less often, to within 1%."))
    return [*lines, caveat]


def side_chart(title: str, side: Side) -> Chart:
    groups = [
        Group(name or None, np.array(novelty, np.float32)) for name, novelty in side.novelty.items()
    ]
    chart = rejection_chart(title, groups, side.threshold, scale_of(side.method))
    return replace(chart, x=replace(chart.x, ticks=(chart.x.ticks or ())[::2]))  # it is narrow


def change_charts(change: Change) -> list[Chart]:
    sides = (tr("Before"), change.old), (tr("Now"), change.new)
    return [side_chart(title, side) for title, side in sides if side]


def change_text(change: Change) -> str:
    return "\n".join([change_table(change).as_text(), *change_findings(change)])


def version_state(in_use: bool, was_used: bool) -> str:
    return tr("In use") if in_use else tr("Used before") if was_used else tr("Awaits approval")
