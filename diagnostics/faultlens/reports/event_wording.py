"""Events, and the state of an asset's monitoring, in plain words."""

from collections.abc import Sequence

from faultlens.core.events import Capture, Event
from faultlens.core.text import listed, tr


def amount(value: float, unit: str | None) -> str:
    return f"{value:.3g} {unit or ''}".strip()


def provenance(simulated: bool, replayed: bool) -> str:
    words = [tr("simulated")] * simulated + [tr("replay")] * replayed
    return f"({listed(words, 'phrases')})" if words else ""


def nature(event: Event) -> str:
    return {
        "": tr("Lasting change"),
        "mechanical": tr("Burst"),
        "pickup": tr("Burst, likely electrical"),
        "one_sensor": tr("Burst on one sensor"),
        "sustained": tr("Step in level"),
    }[event.character]


def short_verdict(status: str, label: str) -> str:
    others = {"": tr("No model"), "unknown": tr("Unknown"), "invalid": tr("Cannot be judged")}
    return others.get(status, label)


def verdict(event: Event) -> str:
    if event.status == "unknown":
        return tr("Unknown (nearest: {name})", name=event.label)
    return short_verdict(event.status, event.label)


def size(event: Event) -> str:
    peak = amount(event.peak, event.unit)
    return peak if event.above_db is None else f"{peak}, +{event.above_db:.0f} dB"


def size_in_words(event: Event) -> str:
    """For where no column's heading says what the figures are."""
    peak = amount(event.peak, event.unit)
    if event.above_db is None:
        return tr("peak {size}", size=peak)
    return tr("peak {size}, {db:.0f} dB above the background", size=peak, db=event.above_db)


def event_line(event: Event) -> str:
    parts = nature(event), event.sensor, size_in_words(event), verdict(event)
    return " · ".join([*parts, *[tr("during planned work")] * event.inhibited])


def explanation(event: Event, capture: Capture | None, names: Sequence[str] = ()) -> list[str]:
    """How it arrived, and what that suggests. Without a capture, `names` name every channel."""
    named = dict(enumerate(capture.names, capture.first_channel) if capture else enumerate(names))
    lines = {
        "pickup": [
            tr(
                "It reached distant sensors at one instant, or did not ring. That suggests "
                "electrical pickup."
            )
        ],
        "one_sensor": [
            tr(
                "Only one sensor heard it. It is very near that one, or is a fault of the sensor "
                "or its cable."
            )
        ],
        "sustained": [tr("The level rose and stayed up, as when a machine starts.")],
        "": [tr("It lasted for at least {seconds:.3g} s of signal.", seconds=event.duration_s)],
    }.get(event.character, [])
    if len(event.arrivals) > 1:
        order = (
            f"{named.get(own, own)} +{1000 * delay_s:.2f} ms" for own, delay_s in event.arrivals[:6]
        )
        lines.append(tr("Arrivals: {order}.", order=listed(order, "phrases")))
    if event.region_m:
        spans = (tr("{low:.1f} to {high:.1f}", low=low, high=high) for low, high in event.region_m)
        lines.append(
            tr("Likely from within x {x}, y {y}, z {z} m.", **dict(zip("xyz", spans, strict=True)))
        )
    return lines


def status_words(status: str, is_replay: bool) -> str:
    if is_replay and status in ("watching", "stopped", "waiting"):
        return tr("Replay, not live")
    return {
        "off": tr("Not monitored"),
        "ended": tr("Replay ended") if is_replay else tr("Source ended"),
        "failed": tr("Could not start"),
        "unattended": tr("No monitor is answering"),
        "starting": tr("Starting"),
        "waiting": tr("Waiting for data"),
        "catching_up": tr("Catching up, not live"),
        "watching": tr("Live"),
        "stopped": tr("Machine stopped"),
        "stale": tr("Stale: no new data"),
        "down": tr("Source out of reach"),
    }[status]


def age(seconds: float) -> str:
    if seconds < 120:
        return tr("{count:.0f} s ago", count=max(0, seconds))
    if seconds < 7200:
        return tr("{count:.0f} min ago", count=seconds / 60)
    if seconds < 172_800:
        return tr("{count:.0f} h ago", count=seconds / 3600)
    return tr("{count:,.0f} days ago", count=seconds / 86_400)


def action_word(action: str) -> str:
    return {
        "added": tr("Added"),
        "changed": tr("Changed"),
        "started": tr("Started"),
        "stopped": tr("Stopped"),
        "retired": tr("Retired"),
        "acknowledged": tr("Acknowledged"),
        "shelved": tr("Shelved"),
        "unshelved": tr("Unshelved"),
        "inhibited": tr("Began planned work"),
        "uninhibited": tr("Ended planned work"),
        "labelled": tr("Labelled"),
        "noted": tr("Noted"),
        "undone": tr("Undid"),
        "taught": tr("Taught"),
        "approved": tr("Approved"),
        "rolled_back": tr("Rolled back to"),
        "imported": tr("Opened a bundle"),
        "gases_imported": tr("Imported gas samples"),
        "gases_undone": tr("Undid a gas import"),
        "transformer_changed": tr("Changed a transformer"),
        "transformer_removed": tr("Removed a transformer"),
        "sample_removed": tr("Removed a gas sample"),
        "gas_model_chosen": tr("Chose the gas model"),
        "import chargers": tr("Imported charger records"),
        "undo chargers": tr("Undid a charger import"),
        "remove chargers": tr("Removed a fleet"),
        "backed_up": tr("Backed up"),
        "restored": tr("Restored"),
    }.get(action, action)
