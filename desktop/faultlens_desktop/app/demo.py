"""Opening the demo plant: simulate it, scan it with the shipped model, and test that model."""

from pathlib import Path

from faultlens.core.text import tr
from faultlens.jobs.demo import ready_plant, ready_test_records
from faultlens_desktop.pages.archive.page import ArchivePage
from faultlens_desktop.pages.archive.verdict_rows import Show
from faultlens_desktop.pages.models.page import ModelsPage
from faultlens_resources import DEMO_MODEL


def open_demo(archive: ArchivePage, models: ModelsPage) -> None:
    shelf = archive.shelf

    def simulate() -> None:
        archive.errands.start(ready_plant, None, on_plant, title=tr("Demo plant"))

    def on_plant(file: Path) -> None:
        archive.signals.open_file(file, then=scan)

    def scan() -> None:
        archive.verdicts.filter.setCurrentIndex(Show.NOT_NORMAL)
        archive.start_scan()
        models.errands.start(ready_test_records, None, on_records, title=tr("Demo records"))

    def on_records(file: Path) -> None:
        models.use_labels(file)
        if shelf.model and shelf.model.path == DEMO_MODEL:
            models.start_test()

    shelf.load_models(archive.banner, use=DEMO_MODEL, then=simulate)
