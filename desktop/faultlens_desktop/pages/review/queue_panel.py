"""The groups, and the events of the chosen one."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QItemSelectionRange, Signal
from PySide6.QtWidgets import QTableView, QWidget

from faultlens.core.arrays import Flags, Integers
from faultlens.core.site_time import shown
from faultlens.core.text import tr, tr_count
from faultlens.jobs.review.queue import Group, Queue, without
from faultlens_desktop.pages.plant import Plant
from faultlens_desktop.widgets.parts import ElidedLabel, IconButton, Panel, column, row
from faultlens_desktop.widgets.row_table import Cells, RowTable

_MOST_EARLIER = 8


def _select(table: QTableView, rows: Flags) -> None:
    selection, index, flag = (
        QItemSelection(),
        table.model().index,
        QItemSelectionModel.SelectionFlag,
    )
    for first, end in np.flatnonzero(np.diff(rows, prepend=False, append=False)).reshape(-1, 2):
        selection.select(index(int(first), 0), index(int(end) - 1, 0))
    table.selectionModel().setCurrentIndex(index(int(rows.argmax()), 0), flag.NoUpdate)
    table.selectionModel().select(selection, flag.ClearAndSelect | flag.Rows)


class QueuePanel(QWidget):
    chosen_changed = Signal()

    def __init__(self, plant: Plant, regroup: Callable[[int], None]) -> None:
        super().__init__()
        self._plant = plant
        self.queue: Queue | None = None
        self._members: Integers = np.zeros(0, int)  # of the chosen groups
        self._earlier: deque[tuple[Queue, list[Group], int]] = deque(maxlen=_MOST_EARLIER)
        self.title, self.part = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.groups = RowTable[Group](
            tr("Groups"),
            {tr("Events"): 9, tr("What"): 0, tr("Where"): 15},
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
        what, where = self.queue.words_for(group), self.queue.places_of(group)
        return Cells((f"{len(group.rows):,}", what, where))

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

    def say_grouping(self, count: int) -> None:
        events = tr_count("{count} event", "{count} events", count)
        self.title.setText(tr("Grouping {events}…", events=events))

    def show_queue(self, queue: Queue | None, groups: list[Group] | None) -> None:
        """Until they are grouped, the events can be looked at but not labelled.

        The choice stays with its most typical event, or else at its place. Picked events stay
        picked, or the next key would label their whole group.
        """
        place, ids, has_picks = (
            min(self.groups.chosen_rows, default=0),
            self.chosen_ids,
            self.has_picks,
        )
        typical = ids[:1]
        self.queue = queue
        if queue and groups:
            rows = np.flatnonzero(queue.ids == typical[0]) if len(typical) else ()
            holders = (n for n, group in enumerate(groups) for row in rows if row in group.rows)
            self._show_groups(groups, next(holders, place))
            if has_picks and (picked := np.isin(queue.ids, ids)).any():
                _select(self.groups, np.array([picked[group.rows].any() for group in groups]))
                _select(self.events, picked[self._members])
        else:
            self._show_groups([], 0)
            every = np.arange(len(queue.ids) if queue else 0)
            self.events.show_items(cast(Sequence[int], every), keep=False)

    def remember(self) -> None:
        assert self.queue
        self._earlier.append((self.queue, list(self.groups.items), min(self.groups.chosen_rows)))

    def forget(self) -> None:
        self._earlier.clear()

    def go_back(self) -> None:
        """To the list as it was remembered, so that the next key is for the group that returns."""
        if self._earlier:
            self.queue, groups, place = self._earlier.pop()
            self._show_groups(groups, place)

    def remove_the_chosen(self) -> None:
        """The other groups stay as they are, and where they are."""
        assert self.queue
        rest = without(self.groups.items, self.chosen, len(self.queue.ids))
        self._show_groups(rest, min(self.groups.chosen_rows, default=0))

    def _show_groups(self, groups: list[Group], place: int) -> None:
        count = sum(len(group.rows) for group in groups)
        events = tr_count("{count} event", "{count} events", count)
        words = tr_count(
            "{events} in {count} group", "{events} in {count} groups", len(groups), events=events
        )
        self.title.setText(words if groups else "")
        self.groups.show_items(groups, keep=False)
        if groups:
            self.groups.selectRow(min(place, len(groups) - 1))
        else:
            self._on_groups()

    def pick(self) -> None:
        self.events.setFocus()
        if not self.has_picks:
            self.events.selectRow(0)

    def take_the_group(self) -> None:
        self.events.clearSelection()
        self.groups.setFocus()

    @property
    def has_chosen(self) -> bool:
        return bool(len(self._members))

    @property
    def has_picks(self) -> bool:
        return self.events.selectionModel().hasSelection()

    @property
    def chosen(self) -> Integers:
        """The events that are picked out, or else all of the chosen groups."""
        picked = self._picked
        return np.asarray(self.events.items)[picked] if picked.any() else self._members

    @property
    def _picked(self) -> Flags:
        """Of the listed events, which may be a million."""
        picked = np.zeros(len(self.events.items), bool)
        for span in cast(Sequence[QItemSelectionRange], self.events.selectionModel().selection()):
            picked[span.top() : span.bottom() + 1] = True
        return picked

    @property
    def chosen_ids(self) -> Integers:
        return self.queue.ids[self.chosen] if self.queue else self._members

    def _on_groups(self) -> None:
        self._members = np.concatenate([np.zeros(0, int), *(g.rows for g in self.groups.chosen)])
        self.events.show_items(cast(Sequence[int], self._members), keep=False)
        self._tell()

    def _tell(self) -> None:
        picked = int(np.count_nonzero(self._picked))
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
