"""Work in the real window. Each runs in a fresh process, which imports no more than the app."""

import time
from pathlib import Path

import psutil
from pulse import Pulse, note_paints

from faultlens_desktop.app.main import start


def _on_page(name, workspace=None):
    _, window = start(workspace=workspace)
    pulse = Pulse(window)
    pulse.step("(start)", lambda: None, lambda: window.deck.is_prepared)
    return window, pulse, getattr(window, name)


def transformers(table, count):
    window, pulse, page = _on_page("transformers")
    pulse.step("(turn to the page)", lambda: window.turn_to(page))
    pulse.step(
        "preview the table",
        lambda: window.open_files([Path(table)]),
        lambda: page.importer.confirm.isEnabled(),
    )
    pulse.step(
        "import it, and rank the fleet",
        page.importer.confirm.click,
        lambda: len(page.fleet.table.items) == int(count) and page.fleet.detail.portrait,
    )
    first = page.fleet.detail.portrait.transformer.name
    pulse.step(
        "show another transformer",
        lambda: page.fleet.table.selectRow(1),
        lambda: (shown := page.fleet.detail.portrait) and shown.transformer.name != first,
    )
    window.close()
    return pulse.steps


def chargers(log, faults, count):
    window, pulse, page = _on_page("chargers")

    def may_import(waiting):
        return lambda: len(page.importer.waiting) == waiting and page.importer.confirm.isEnabled()

    def ranked():
        return sum(own.model().rowCount() for own in (page.ranking.failing, page.ranking.quiet))

    pulse.step("(turn to the page)", lambda: window.turn_to(page))
    files = Path(log), Path(faults)
    pulse.step("preview the log", lambda: window.open_files(files), may_import(2))
    confirm = page.importer.confirm.click
    pulse.step("import it", confirm, may_import(1))
    pulse.step("forecast, with its backtest", confirm, lambda: ranked() == int(count))
    first = page.ranking.detail.timeline
    pulse.step(
        "show another charger",
        lambda: page.ranking.quiet.selectRow(1),
        lambda: page.ranking.detail.timeline is not first,
    )
    window.close()
    return pulse.steps


def review(workspace, count):
    window, pulse, page = _on_page("review", Path(workspace))
    pulse.step("(find the asset)", lambda: None, lambda: window.shelf.plant.board)

    def holds(events):
        return lambda: sum(len(own.rows) for own in page.bench.queue.groups.items) == events

    pulse.step("open and group the queue", lambda: window.turn_to(page), holds(int(count)))
    bar, left = page.bench.bar, int(count) - len(page.bench.queue.chosen)
    assert left < int(count)
    bar.name.setEditText("Rattle")
    pulse.step("name its largest group", bar.label.click, holds(left))
    window.close()
    return pulse.steps


def teach(workspace):
    window, pulse, page = _on_page("review", Path(workspace))
    pulse.step("(turn to the page)", lambda: window.turn_to(page), lambda: page.teach.isVisible())
    pulse.step("teach", page.teach.click, lambda: len(page.versions.list.items) == 2)
    window.close()
    return pulse.steps


def _processor_s():
    family = psutil.Process(), *psutil.Process().children(recursive=True)
    return sum(sum(member.cpu_times()[:2]) for member in family)


def live(workspace, seconds):
    """Starts the workspace's one asset, and watches it."""
    window, pulse, page = _on_page("live", Path(workspace))
    from PySide6.QtCore import QEvent, QObject

    pulse.step("(turn to the page)", lambda: window.turn_to(page), page.run.isVisible)
    desk, delays = page.desk, {}
    frames = note_paints()[desk.plots.waveforms.lanes.traces].times
    desk.tabs.setCurrentWidget(desk.events)
    pulse.step("(start it)", page.run.click, lambda: len(desk.events.items) > 1)
    first = desk.events.items[0].id + 1

    class Paints(QObject):
        def eventFilter(self, widget, event):
            if event.type() == QEvent.Type.Paint:
                for stored in desk.events.items[:20]:
                    delays.setdefault(stored.id, time.time() - stored.event.time)
            return False

    def late_ms():
        return [1000 * delay for number, delay in delays.items() if number > first]

    paints, before, ends = Paints(), _processor_s(), time.perf_counter() + float(seconds)
    desk.events.viewport().installEventFilter(paints)
    frames.clear()
    pulse.step("Live", lambda: None, lambda: time.perf_counter() > ends and late_ms())
    found = pulse.steps["Live"] | {"late_ms": late_ms(), "processor_s": _processor_s() - before}
    window.close()
    return found | {"frame_ms": 1000 * (frames[-1] - frames[0]) / (len(frames) - 1)}
