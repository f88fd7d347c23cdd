"""The groups, and the events of the chosen one."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from faultlens.core.arrays import Integers
from faultlens.core.site_time import shown
from faultlens.core.text import tr, tr_count
from faultlens.jobs.review.queue import Group, Queue
from faultlens.reports.review_wording import sensors_words
from faultlens_desktop.pages.plant import Plant
from faultlens_desktop.widgets.parts import ElidedLabel, IconButton, Panel, column, row
from faultlens_desktop.widgets.row_table import Cells, RowTable

_MOST_COUNTED = 2000


class QueuePanel(QWidget):
    chosen_changed = Signal()

    def __init__(self, plant: Plant, regroup: Callable[[int], None]) -> None:
        super().__init__()
        self._plant = plant
        self.queue: Queue | None = None
        self.title, self.part = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.groups = RowTable[Group](
            tr("Groups"),
            {tr("Events"): 9, tr("What"): 0, tr("Where"): 19},
            self._group_words,
            several=True,
        )
        self.events = RowTable[int](
            tr("Events"),
            {tr("Number"): 9, tr("When"): 0, tr("Where"): 19},
            self._event_words,
            several=True,
        )
        self.finer = IconButton("call-split", tr("Tighter groups (+)"), lambda: regroup(1))
        self.coarser = IconButton("call-merge", tr("Looser groups (−)"), lambda: regroup(-1))
        above = Panel(row((self.title, 1), self.coarser, self.finer), (self.groups, 1))
        self.setLayout(column((above, 1), (Panel(self.part, (self.events, 1)), 1)))
        self.groups.chosen_changed.connect(self._on_groups)
        self.events.chosen_changed.connect(self._tell)

    def _group_words(self, group: Group) -> Cells:
        assert self.queue
        some = group.rows[:: 1 + len(group.rows) // _MOST_COUNTED]
        return Cells(
            (
                f"{len(group.rows):,}",
                self.queue.words_for(group),
                sensors_words(self.queue.sensors[row] for row in some),
            )
        )

    def _event_words(self, row: int) -> Cells:
        assert self.queue
        assert self._plant.board
        return Cells(
            (
                str(self.queue.ids[row]),
                shown(self.queue.times[row], self._plant.board.zone),
                self.queue.sensors[row],
            )
        )

    def show_queue(self, queue: Queue, groups: list[Group] | None) -> None:
        """Until they are grouped, the events can be looked at but not chosen as one."""
        place, self.queue = min(self.groups.chosen_rows, default=0), queue
        events = tr_count("{count} event", "{count} events", len(queue.ids))
        self.groups.show_items(groups or [], keep=False)
        self.events.show_items(range(len(queue.ids)) if groups is None else [], keep=False)
        self.title.setText(
            tr("Grouping {events}…", events=events)
            if groups is None
            else tr_count(
                "{events} in {count} group",
                "{events} in {count} groups",
                len(groups),
                events=events,
            )
        )
        if groups:
            self.groups.selectRow(min(place, len(groups) - 1))
        else:
            self._tell()

    @property
    def _members(self) -> Integers:
        return np.concatenate([np.zeros(0, int), *(group.rows for group in self.groups.chosen)])

    @property
    def chosen(self) -> Integers:
        """The events that are picked out, or else all of the chosen groups."""
        return np.array(self.events.chosen, int) if self.events.chosen_rows else self._members

    def _on_groups(self) -> None:
        self.events.show_items(self._members.tolist(), keep=False)
        self._tell()

    def _tell(self) -> None:
        picked = len(self.events.chosen_rows)
        whole = tr("The most typical first. Pick some to label only those.")
        self.part.setText(
            tr_count(
                "{count} is picked. Esc takes the whole group.",
                "{count} are picked. Esc takes the whole group.",
                picked,
            )
            if picked
            else whole
        )
        self.chosen_changed.emit()
