"""A scan's events."""

from faultlens.core.events import Event
from faultlens.core.recording import SignalInfo
from faultlens.core.text import tr
from faultlens.reports import event_wording
from faultlens_desktop.pages.event_look import event_look
from faultlens_desktop.widgets.row_table import Cells, RowTable


def _words(event: Event) -> Cells:
    what = event_wording.nature(event), event.sensor, event_wording.size(event)
    return Cells((event_wording.verdict(event), f"{event.start_s:.4f}", *what), *event_look(event))


def event_list() -> RowTable[Event]:
    widths = {tr("Verdict"): 0, tr("Time (s)"): 9, tr("What"): 18, tr("Where"): 16, tr("Peak"): 16}
    return RowTable(tr("Events"), widths, _words)


def event_in_words(event: Event, info: SignalInfo) -> tuple[str, list[str]]:
    """Where it lies, and all that the table has no room for."""
    verdict, start_s, nature, sensor, size = _words(event).texts
    names = [info.channel_name(channel) for channel in range(info.channels)]
    lines = [verdict, f"{nature}: {size}", *event_wording.explanation(event, None, names)]
    return f"{start_s} s, {sensor}", lines
