"""A scan's events."""

from faultlens.core.events import Event
from faultlens.core.text import tr
from faultlens.reports import event_wording
from faultlens_desktop.pages.event_look import event_look
from faultlens_desktop.widgets.row_table import Cells, RowTable


def _words(event: Event) -> Cells:
    what = event_wording.nature(event), event.sensor, event_wording.size(event)
    return Cells((event_wording.verdict(event), f"{event.start_s:.4f}", *what), *event_look(event))


def event_list() -> RowTable[Event]:
    widths = {tr("Verdict"): 0, tr("Time (s)"): 9, tr("What"): 14, tr("Where"): 15, tr("Peak"): 15}
    return RowTable(tr("Events"), widths, _words)
