"""An alarm in plain words: what, where, since when, and what to do."""

from datetime import tzinfo

from faultlens.core.alarms import Alarm, Cause
from faultlens.core.site_time import shown
from faultlens.core.text import listed, sentence, tr, tr_count
from faultlens.reports.event_wording import amount, provenance

_MOST_PLACES = 3


def _of_the_machine(cause: Cause) -> str:
    facts = cause.facts
    match cause.kind:
        case "rate":
            return tr("Repeated bursts: {events} or more within {seconds:g} s", **facts)
        case "impact":
            size = amount(facts["peak"], facts["unit"])
            return tr(
                "A large impact: {size} peak, {db:.0f} dB above the background",
                size=size,
                db=facts["db"],
            )
        case "zone":
            return tr("Vibration in zone {zone}: {velocity:.1f} mm/s", zone=cause.subject, **facts)
        case "level":
            rms, limit = (amount(facts[name], facts["unit"]) for name in ("rms", "limit"))
            return tr("Vibration of {rms} RMS, over the limit of {limit}", rms=rms, limit=limit)
        case "fault" if facts["steady"]:
            return tr("The machine runs like “{name}”", name=cause.subject)
        case "fault":
            return tr("A burst like “{name}”", name=cause.subject)
        case _ if facts["steady"]:
            return tr("Unknown: the machine runs unlike anything learnt so far")
    return tr("An unknown burst, unlike anything learnt so far")


def _cause(cause: Cause) -> str:
    match cause.kind:
        case "gap" if "seconds" in cause.facts:
            return tr("A gap: {seconds:.3g} s of data is missing", **cause.facts)
        case "gap":
            return tr("A gap: data is missing")
        case "disk":
            return tr("The disk is full, so waveforms cannot be stored")
        case "cap":
            return tr("The workspace is near its cap with what it must keep")
        case "down":
            return tr("The source is out of reach")
        case "stale":
            return tr("The feed is stale: no new data has come")
        case "dead":
            return tr("A sensor is dead")
        case "clipped":
            return tr("A signal is clipped")
        case "model":
            return tr("The model cannot judge this signal")
        case "unreadable":
            return tr("Some data cannot be read")
    return _of_the_machine(cause)


def what(alarm: Alarm) -> str:
    return _cause(alarm.causes[0])


def details(alarm: Alarm) -> str:
    first = alarm.causes[0]
    others = dict.fromkeys(map(_cause, alarm.causes))
    parts = [sentence(words) for words in list(others)[1:6]] if alarm.group != "gap" else []
    parts += [first.facts.get("detail", "")]
    if alarm.count > 1:
        parts.append(tr_count("{count} time so far.", "{count} times so far.", alarm.count))
    return " ".join(filter(None, parts))


def where(alarm: Alarm) -> str:
    sensors = list(dict.fromkeys(cause.sensor for cause in alarm.causes if cause.sensor))
    named = listed(sensors[:_MOST_PLACES])
    if len(sensors) > _MOST_PLACES:
        named = tr("{names} and {count} more", names=named, count=len(sensors) - _MOST_PLACES)
    asset = f"{alarm.asset or tr('The workspace')} {provenance(alarm.simulated, alarm.replayed)}"
    return ": ".join(filter(None, (asset.strip(), named)))


def what_to_do(alarm: Alarm) -> str:
    first = alarm.causes[0]
    if first.facts.get("character") in ("pickup", "one_sensor"):
        return tr(
            "Look at the event's waveform. It may be electrical or a cable, so check the sensor "
            "and any switching. If it rings like metal, call the engineer on duty."
        )
    if first.kind == "zone" and first.subject == "D":
        return tr(
            "This can cause damage. Call the engineer on duty now, and consider stopping the "
            "machine."
        )
    return {
        "rate": tr(
            "A part may be loose. Check for planned work, and call the engineer on duty now."
        ),
        "impact": tr(
            "Look at the event, and check for planned work. If there was none, call the engineer "
            "on duty."
        ),
        "zone": tr("Have the machine inspected before it runs for long like this."),
        "level": tr("Check the load and the speed, and have the machine inspected."),
        "fault": tr("Look at the event, and follow the site's procedure for this fault."),
        "unknown": tr(
            "Check whether the load or speed has changed, and have an analyst look at the event."
        ),
        "disk": tr("Free some space on the workspace's disk. Monitoring goes on meanwhile."),
        "cap": tr("Raise the cap, or back the workspace up and start a new one."),
        "down": tr(
            "The machine is not being watched. Check the logger and the network. FaultLens keeps "
            "trying."
        ),
        "stale": tr("The machine is not being watched. Check that the logger is running."),
        "dead": tr("Check the sensor, its cable and its supply."),
        "clipped": tr("Widen the logger's range, and check the sensor's mounting."),
        "gap": tr("Anything in that time was missed. Check the logger and the network."),
        "model": tr("Bursts are still caught. Choose a model that suits this source."),
        "unreadable": tr(
            "Check the logger, and the asset's source settings. Mend a bad file, or move it away."
        ),
    }[first.kind]


def alarm_message(alarm: Alarm, zone: tzinfo) -> str:
    since = tr("{where}, since {time}.", where=where(alarm), time=shown(alarm.since, zone))
    return " ".join(filter(None, (sentence(what(alarm)), since, details(alarm), what_to_do(alarm))))


def state_word(state: str) -> str:
    return {
        "active": tr("New"),
        "cleared": tr("Over, unseen"),
        "acknowledged": tr("Acknowledged"),
        "shelved": tr("Shelved"),
        "closed": tr("Closed"),
    }[state]
