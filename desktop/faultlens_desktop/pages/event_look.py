"""The icon and colour that go with the words for an event, an alarm or an asset's state."""

from faultlens.core.events import Event
from faultlens.core.labels import means_normal
from faultlens.jobs.workspace.board import BLIND

Look = tuple[str, str]


def event_look(event: Event) -> Look:
    if event.status == "known":
        return ("check", "muted") if means_normal(event.label) else ("tag", "accent")
    return {
        "unknown": ("help-circle", "unknown"),
        "invalid": ("close-circle-outline", "error"),
    }.get(event.status, ("flash", "text"))


def alarm_look(state: str) -> Look:
    return {
        "active": ("bell-ring", "error"),
        "cleared": ("bell-outline", "unknown"),
        "acknowledged": ("bell-check", "unknown"),
        "shelved": ("bell-sleep-outline", "muted"),
        "closed": ("check", "muted"),
    }[state]


def status_look(status: str, is_replay: bool) -> Look:
    if status in BLIND:
        return "lan-disconnect", "error"
    if status in ("off", "ended"):
        return "stop-circle-outline", "muted"
    if is_replay or status == "catching_up":
        return "history", "accent"
    return {"watching": ("access-point", "text"), "stopped": ("engine-off-outline", "text")}.get(
        status, ("timer-sand", "muted")
    )
