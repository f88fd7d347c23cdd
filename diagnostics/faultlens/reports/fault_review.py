"""What a fault review says: of one event, of an asset over a period, or of a scan."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import TypeVar

from faultlens import __version__
from faultlens.core.alarms import Alarm
from faultlens.core.events import Capture, Event
from faultlens.core.file_names import short_name_of
from faultlens.core.reasons import BandSpectrum
from faultlens.core.site_time import shown
from faultlens.core.text import listed, sentence, tr
from faultlens.reports import alarm_wording, event_charts, event_wording
from faultlens.reports.figures import Table
from faultlens.reports.pdf import Document, Figure, Heading, Part
from faultlens.reports.reasons_wording import differences

MOST_ROWS = 60
Item = TypeVar("Item")


@dataclass(frozen=True)
class Exhibit:
    event: Event
    capture: Capture | None
    spectrum: BandSpectrum | None
    nearest: str


def document(
    title: str, parts: Sequence[Part], zone: tzinfo, simulated: bool, replayed: bool = False
) -> Document:
    made = tr(
        "Made {time} by FaultLens {version}", time=shown(time.time(), zone), version=__version__
    )
    warnings = [tr("Simulated data: not a real machine.")] * simulated
    warnings += [tr("From a recording, not from live monitoring.")] * replayed
    return Document(title, made, parts, " ".join(warnings))


def facts(pairs: Mapping[str, str], title: str = "") -> Table:
    return Table(title, ("", ""), [pair for pair in pairs.items() if pair[1]])


def table_of(
    title: str,
    header: Sequence[str],
    items: Sequence[Item],
    words: Callable[[Item], Sequence[str]],
    most: int = MOST_ROWS,
    count: int = 0,
) -> list[Part]:
    """`count` is how many there are, where `items` are not all."""
    count = count or len(items)
    more = tr("The first {most} of {count:,} are listed.", most=most, count=count)
    return [Table(title, header, list(map(words, items[:most]))), *[more] * (count > most)]


def exhibit_parts(exhibit: Exhibit, in_full: bool) -> list[Part]:
    event, capture = exhibit.event, exhibit.capture
    words = event_wording.explanation(event, capture)
    if not capture:
        return [" ".join([*words, tr("Its waveform is no longer kept.")])]
    lanes = min(16, len(capture.names)) if in_full else 1
    parts: list[Part] = [
        Figure(event_charts.waveform_chart(event, capture, not in_full), 1.3 + 0.13 * lanes)
    ]
    parts += [" ".join(words)] * bool(words)
    if spectrum := exhibit.spectrum:
        parts.append(
            Figure(event_charts.spectrum_chart(spectrum, exhibit.nearest), 2.0 if in_full else 1.6)
        )
        if spectrum.likeness:
            against = tr("Against “{name}”, the nearest class:", name=exhibit.nearest)
            parts.append(sentence(f"{against} {listed(differences(spectrum), 'clauses')}"))
    if in_full and (chart := event_charts.place_chart(event, capture)):
        parts.append(Figure(chart, 2.8))
    return parts


def notable(exhibits: Mapping[str, Exhibit]) -> list[Part]:
    parts: list[Part] = []
    for title, exhibit in exhibits.items():
        parts += [
            Heading(title),
            event_wording.event_line(exhibit.event),
            *exhibit_parts(exhibit, in_full=False),
        ]
    return parts


def verdict_counts(verdicts: Counter[tuple[str, str]]) -> list[Part]:
    """By the model's verdict, and what a reviewer made of it."""
    header = tr("The model's"), tr("The reviewer's"), tr("Events")
    return table_of(tr("Verdicts"), header, verdicts.most_common(), lambda v: (*v[0], f"{v[1]:,}"))


def alarm_list(alarms: Sequence[Alarm], count: int, zone: tzinfo) -> list[Part]:
    """The open ones first, and then the latest, since a long list is cut short."""

    def words(alarm: Alarm) -> Sequence[str]:
        state = alarm_wording.state_word(alarm.state(time.time())), alarm.acknowledged_by
        what = f"{sentence(alarm_wording.what(alarm))} {alarm_wording.where(alarm)}"
        return shown(alarm.since, zone), what, f"{alarm.count:,}", listed(state, "phrases")

    header = tr("Since"), tr("What and where"), tr("Times"), tr("State")
    in_order = sorted(alarms, key=lambda alarm: (not alarm.is_open, -alarm.since))
    return table_of(tr("Alarms"), header, in_order, words, count=count)


def provenance(models: Mapping[str, str], checksums: Mapping[str, str]) -> list[Part]:
    """Each with its SHA-256, or with why it has none."""
    names = short_name_of(checksums)
    files = [
        (names[file], digest or tr("no longer to be found")) for file, digest in checksums.items()
    ]
    no_files = [tr("The signal came from no file.")] * (not files)
    return [
        Table(tr("Models"), (tr("Model"), "SHA-256"), list(models.items())),
        *table_of(tr("Source files"), (tr("File"), "SHA-256"), files, tuple, most=1000),
        *no_files,
    ]
