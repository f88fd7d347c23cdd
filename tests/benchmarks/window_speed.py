"""Time the real window: the demo's first verdicts, a long scan, and the longest stall in each.

Needs a display, or `xvfb-run`. Run it on an idle machine.
"""

import time

BEGAN = time.perf_counter()


def steps(window, folder):
    """Each yields its name, and a test for when it is over."""
    from faultlens.jobs.simulate import PlantSpec, simulate_plant

    archive, models, shelf = window.archive, window.models, window.shelf

    def idle():
        return not window.jobs.running

    yield "window ready", idle
    window.open_demo()
    yield "demo: first verdicts, on a first run", lambda: shelf.scanned is not None
    yield "demo: the rest, with its test scan", idle
    plant = PlantSpec(folder / "long.h5", 600)
    archive.errands.start(simulate_plant, plant, lambda _: None, in_child=True)
    yield "(simulate a long recording)", idle
    archive.signals.open_file(folder / "long.h5")
    yield "open 10 minutes of 13 channels", lambda: idle() and archive.source.file.stem == "long"
    archive.scan.click()
    yield "scan them", idle
    archive.verdicts.table.selectRow(5)
    yield "give a verdict's reasons", idle
    window.turn_to(window.analysis)
    yield "turn to Analysis, for a spectrum of it all", idle
    for tool in window.analysis.tools[1:]:
        window.analysis.tabs.setCurrentWidget(tool)
        yield f"  {tool.name}", idle
    window.turn_to(models)
    yield "turn the page", idle
    models.curves.plot.threshold_dragged.emit(0.5)
    yield "move Ω over 78,000 verdicts", idle
    models.form.train.click()
    yield "train", idle
    models.tabs.setCurrentWidget(models.card)
    models.card.make.click()
    yield "fill in its report card", idle


def main():
    import os
    import tempfile
    from pathlib import Path

    from PySide6.QtCore import QTimer

    from faultlens_desktop.app.main import start

    with tempfile.TemporaryDirectory() as folder:
        os.environ["FAULTLENS_HOME"] = folder
        application, window = start()
        script = steps(window, Path(folder))
        step, began, last, stall = next(script), BEGAN, time.perf_counter(), 0.0

        def tick():
            nonlocal step, began, last, stall
            now = time.perf_counter()
            stall, last = max(stall, now - last), now
            if step[1]():
                print(f"{step[0]:40}{now - began:7.2f} s   longest stall {1000 * stall:4.0f} ms")
                began, stall = now, 0.0
                if (step := next(script, None)) is None:
                    timer.stop()
                    application.quit()

        timer = QTimer(interval=5)
        timer.timeout.connect(tick)
        timer.start()
        application.exec()


if __name__ == "__main__":
    main()
