"""Which page a file belongs on."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from faultlens.jobs.imports import holds_labels
from faultlens.store import bundle_file
from faultlens.store.gas_model_file import GAS_SUFFIX
from faultlens.store.model_file import SUFFIX
from faultlens_desktop.pages.models.data_picker import TABLE_SUFFIXES

if TYPE_CHECKING:
    from faultlens_desktop.app.window import MainWindow


def open_file(window: "MainWindow", file: Path) -> None:
    """Models are imported, labelled data is offered for training, and the rest is viewed."""
    suffix = file.suffix.casefold()
    if suffix == GAS_SUFFIX:
        window.turn_to(window.transformers).offer_model(file)
    elif window.page.takes(file):
        window.page.open_file(file)
    elif suffix == SUFFIX:
        window.turn_to(window.models).library.import_file(file)
    elif suffix == bundle_file.SUFFIX:
        window.turn_to(window.review).open_bundle(file)
    elif suffix in TABLE_SUFFIXES or file.is_dir():
        window.archive.errands.start(holds_labels, file, partial(_open_as, window, file))
    else:
        _open_as(window, file, False)


def _open_as(window: "MainWindow", file: Path, is_labels: bool) -> None:
    if is_labels:
        window.turn_to(window.models).use_labels(file.absolute())
    else:
        window.turn_to(window.archive).signals.open_file(file)
