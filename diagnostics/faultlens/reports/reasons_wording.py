"""A verdict and its reasons in plain words."""

from faultlens.core.reasons import BandSpectrum, Difference, Reasons, SimilarExample, Vote
from faultlens.core.text import listed, tr
from faultlens.core.verdicts import Defect, Note, Scanned, Status


def note_words(notes: int) -> list[str]:
    words = {
        Note.LOUDER: tr("far louder"),
        Note.OUTSIDE_SPEEDS: tr("new speed"),
        Note.PROVISIONAL: tr("provisional"),
    }
    return [words[note] for note in Note(notes)]


def verdict_meaning(one: Scanned, threshold: float) -> list[str]:
    """Of a scan's first verdict: what it says, and then what to bear in mind."""
    verdicts = one.verdicts
    name, reason = one.class_names[verdicts.labels[0]], Defect(verdicts.defects[0]).describe()
    meanings = {
        Status.KNOWN: tr("Like the “{name}” examples that were learnt.", name=name),
        Status.UNKNOWN: tr("Unlike anything learnt so far. Nearest: “{name}”.", name=name),
        Status.INVALID: tr("Cannot be judged, because {reason}.", reason=reason),
    }
    notes = {
        Note.LOUDER: tr("It sounds like “{name}”, but far louder than any example.", name=name),
        Note.OUTSIDE_SPEEDS: tr("The machine runs at a speed that the model has not learnt."),
        Note.PROVISIONAL: tr("“{name}” is provisional: it has few examples.", name=name),
    }
    meaning = meanings[Status(verdicts.status(threshold)[0])]
    return [meaning, *(notes[note] for note in Note(int(verdicts.notes[0])))]


def _hertz(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _difference(difference: Difference, channel_names: tuple[str, ...]) -> str:
    low, high, db = _hertz(difference.low_hz), _hertz(difference.high_hz), difference.outside_db
    text = (
        tr("{low}–{high} Hz is up to {db:.1f} dB above the class", low=low, high=high, db=db)
        if db > 0
        else tr("{low}–{high} Hz is up to {db:.1f} dB below the class", low=low, high=high, db=-db)
    )
    return f"{channel_names[difference.channel]}: {text}" if len(channel_names) > 1 else text


def _similar(example: SimilarExample) -> str:
    when = (
        f"{example.start_s:.10g} s"
        if example.record is None
        else tr("record {number}", number=example.record)
    )
    channel = "" if example.channel is None else tr("channel {number}", number=example.channel)
    place = listed((example.file, channel, when), "phrases")
    return tr("Most similar example: {place}", place=place)


def view_name(view: str) -> str:
    return {
        "waveform": tr("waveform"),
        "spectrum": tr("spectrum"),
        "envelope": tr("envelope"),
        "time-frequency": tr("time-frequency"),
    }[view]


def _vote(vote: Vote) -> str:
    return tr(
        "{network} ({view}) votes “{name}”, {share:.0%} sure",
        network=vote.network,
        view=view_name(vote.view),
        name=vote.label,
        share=vote.probability,
    )


def differences(spectrum: BandSpectrum) -> list[str]:
    if not (likeness := spectrum.likeness):
        return [tr("This model keeps no examples to compare with. Train it again to get reasons.")]
    within = tr(
        "Every band is within the range of the class. The model also weighs rhythm and peaks."
    )
    return [_difference(each, spectrum.channel_names) for each in likeness.differences] or [within]


def evidence(reasons: Reasons) -> list[str]:
    if reasons.levels_db is None:
        return []
    similar = [_similar(reasons.likeness.similar)] if reasons.likeness else []
    return [*differences(reasons), *similar, *map(_vote, reasons.votes)]


def reasons_text(reasons: Reasons) -> str:
    one = reasons.scanned
    names = reasons.channel_names if one.per_channel else ()
    where = [f"{one.verdicts.starts[0] / one.sample_rate_hz:.10g} s", *names]
    where += [tr("simulated data")] if one.simulated else []
    meaning = " ".join(verdict_meaning(one, reasons.threshold))
    return "\n  ".join([f"{listed(where, 'phrases')}: {meaning}", *evidence(reasons)])
