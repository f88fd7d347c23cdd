"""The window's start-up beside an empty one's, and the time and longest stall of every step."""

from functools import partial
from pathlib import Path

from harness import APP, Figure, Row, fresh_process, medians, since_launch
from pulse import LONGEST_STEP_S, Pulse, step_rows

RECORDS_PER_CLASS = 100


def painted(application, widget, is_ready=lambda: True):
    """Seconds from the launch until the widget has been painted, once it is ready."""
    from PySide6.QtCore import QEventLoop

    while not (widget.window().windowHandle().isExposed() and is_ready()):
        assert since_launch() < LONGEST_STEP_S
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    widget.repaint()
    return since_launch()


def empty_window():
    import pyqtgraph as pg
    from PySide6.QtWidgets import QApplication, QMainWindow

    application, window = QApplication([]), QMainWindow()
    window.setCentralWidget(pg.PlotWidget())
    window.resize(1366, 768)
    window.show()
    return {"painted": painted(application, window)}


def our_window(workspace):
    """It is ready once it shows the workspace's assets, and has answered a click."""
    from faultlens_desktop.app.main import start
    from faultlens_desktop.app.system import what_qt_lacks

    assert not what_qt_lacks()
    application, window = start(workspace=Path(workspace))
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    moments = {"painted": painted(application, window)}
    clicked = window.rail.buttons["archive"]
    painted(application, window, lambda: window.overview.table.items)
    QTest.mouseClick(clicked, Qt.MouseButton.LeftButton)
    moments["answered"] = painted(application, window, clicked.isChecked)
    moments["turned"] = painted(application, window, lambda: window.page.objectName() == "archive")
    moments["prepared"] = painted(application, window, lambda: window.deck.is_prepared)
    window.close()
    return moments


def turn_to(pulse, name, words):
    window = pulse.window
    pulse.step(words, window.rail.buttons[name].click, lambda: window.page.objectName() == name)


def turn_every_tab(pulse, prefix):
    from PySide6.QtWidgets import QTabWidget

    for tabs in pulse.window.page.findChildren(QTabWidget):
        if tabs.isVisible():
            first = tabs.currentIndex()
            for index in [*range(first + 1, tabs.count()), *range(first + 1)]:
                pulse.step(f"{prefix}: {tabs.tabText(index)}", partial(tabs.setCurrentIndex, index))


def prepared_window(name="(prepare the pages)"):
    from faultlens_desktop.app.main import start

    application, window = start()
    painted(application, window)
    pulse = Pulse(window)
    pulse.step(name, lambda: None, lambda: window.deck.is_prepared)
    return window, pulse


def tour():
    """What takes no input of the user's: every page, empty and with its demo, themes and help."""
    window, pulse = prepared_window("prepare the other pages")
    shelf, pages = window.shelf, window.deck.entries
    for name in reversed(pages):
        turn_to(pulse, name, f"first visit to {pages[name].title}")
    pulse.step("open the help", window.rail.help.click, lambda: window.help)
    contents = window.help.contents
    for chapter in range(contents.count()):
        pulse.step("turn the help's chapters", partial(contents.setCurrentRow, chapter))
    pulse.step("search the help", lambda: window.help.search.setText("duval"))
    window.help.close()
    pulse.step("demo: scan and test", window.open_demo, lambda: shelf.scanned is not None)
    turn_to(pulse, "transformers", "(turn)")
    page = window.transformers
    pulse.step("transformers: the demo", page.demo.click, lambda: page.fleet.detail.portrait)
    pulse.step("transformers: choose one", lambda: page.fleet.table.selectRow(3))
    turn_every_tab(pulse, "transformers")
    turn_to(pulse, "chargers", "(turn)")
    page = window.chargers
    pulse.step("chargers: the demo", page.demo.click, lambda: page.view and page.view.study)
    pulse.step("chargers: choose one", lambda: page.ranking.failing.selectRow(3))
    turn_every_tab(pulse, "chargers")
    turn_to(pulse, "live", "(turn)")
    pulse.step("live: the demo's first alarm", window.live.demo.click, lambda: shelf.plant.calling)
    pulse.step("live: show the alarm", window.annunciator.look.click)
    turn_every_tab(pulse, "live")
    for name, entry in pages.items():
        turn_to(pulse, name, f"{entry.title}, full")
        pulse.step(f"switch the theme on {entry.title}", window.rail.theme.click)
    turn_to(pulse, "review", "(turn)")
    turn_every_tab(pulse, "review")
    window.close()
    return pulse.steps


def study(recording, model, records, with_card):
    """An analyst's work on one recording and one labelled stack."""
    from PySide6.QtCore import QTimer

    window, pulse = prepared_window()
    archive, models, shelf = window.archive, window.models, window.shelf
    pulse.step("(a model)", lambda: window.open_files([Path(model)]), lambda: shelf.model)
    pulse.step("open a recording", lambda: window.open_files([Path(recording)]), lambda: shelf.info)
    pulse.step("scan it", archive.scan.click, lambda: shelf.scanned is not None)
    pulse.step("give a verdict's reasons", lambda: archive.verdicts.table.selectRow(5))
    pulse.step("select it all", lambda: archive.view.show_span(None))
    turn_to(pulse, "analysis", "turn to Analysis")
    turn_every_tab(pulse, "analysis")
    turn_to(pulse, "models", "turn to Models")
    pulse.step("move the threshold", lambda: models.curves.plot.threshold_dragged.emit(0.5))
    pulse.step("(labels)", lambda: models.use_labels(Path(records)))

    first, buttons, clicks = shelf.model, list(window.rail.buttons.values()), QTimer(interval=150)
    clicks.timeout.connect(lambda: (buttons.append(buttons.pop(0)), buttons[-1].click()))
    pulse.step(
        "train, turning the pages meanwhile",
        lambda: (models.form.train.click(), clicks.start()),
        lambda: clicks.stop() or shelf.model != first,
    )
    turn_to(pulse, "models", "(turn)")
    pulse.step("test scan", models.test.click)
    turn_every_tab(pulse, "models")
    if with_card == "True":  # it trains once for each class
        models.tabs.setCurrentWidget(models.card)
        pulse.step("fill in a report card", models.card.make.click)
    assert [error for page in window.deck.pages.values() for error in page.banner.errors] == []
    window.close()
    return pulse.steps


def start_up(*work):
    moments = fresh_process(*work).result
    return Figure(moments.get("answered", moments["painted"]), result=moments)


def rows(inputs):
    workspace = inputs.monitored(inputs.sizes()[0])
    ours, empty = medians(partial(start_up, our_window, workspace), partial(start_up, empty_window))
    empty = empty.named("an empty window with one plot")
    yield Row("ready: workspace read, a click answered", APP, "", ours, empty, at_most=1.5)
    for moment, words in (
        ("painted", "first painted"),
        ("turned", "the Archive page, if clicked at once"),
        ("prepared", "every page prepared"),
    ):
        yield Row(words, APP, "", Figure(ours.result[moment]), empty)
    yield from step_rows(fresh_process(tour).result, "")
    for seconds, per_class in zip(inputs.sizes(), inputs.sizes(RECORDS_PER_CLASS, 20), strict=True):
        files = inputs.plant(seconds), inputs.model(), inputs.records(per_class)
        steps = fresh_process(study, *files, seconds == inputs.sizes()[0]).result
        yield from step_rows(steps, f"{seconds} s, {per_class} a class")
