"""The table that a scan writes."""

from collections.abc import Iterator

from faultlens.core.verdicts import ALL_CHANNELS, Defect, Note, Scanned, Status

COLUMNS = (
    "file",
    "channel",
    "start_s",
    "status",
    "label",
    "confidence",
    "novelty",
    "record",
    "reason",
    "simulated",
    "notes",
)
_STATUS_CODES = [status.name.lower() for status in Status]
_NOTE_CODES = [
    " ".join(str(note.name).lower() for note in Note(notes)) for notes in range(2 ** len(Note))
]


def verdict_rows(scanned: Scanned, threshold: float) -> Iterator[tuple[object, ...]]:
    verdicts = scanned.verdicts
    columns = (*vars(verdicts).values(), verdicts.status(threshold))
    for start, channel, defect, label, confidence, novelty, notes, status in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        judged = scanned.class_names[label], round(confidence, 5), float(f"{novelty:.7g}")
        yield (
            scanned.file,
            None if channel == ALL_CHANNELS else channel,
            round(start / scanned.sample_rate_hz, 12),
            _STATUS_CODES[status],
            *((None, None, None) if defect else judged),
            start // scanned.record_samples if scanned.record_samples else None,
            Defect(defect).name.lower() if defect else None,
            int(scanned.simulated),
            _NOTE_CODES[notes],
        )
