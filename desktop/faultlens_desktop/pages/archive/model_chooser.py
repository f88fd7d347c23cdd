"""Choosing the model in use."""

from PySide6.QtWidgets import QComboBox

from faultlens.core.text import tr
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.parts import choice


def model_chooser(shelf: Shelf) -> QComboBox:
    def list_models() -> None:
        box.clear()
        box.addItems([entry.name for entry in shelf.models])
        box.setCurrentIndex(shelf.models.index(shelf.model) if shelf.model else -1)

    box = choice(tr("Model"), 18)
    box.setPlaceholderText(tr("No model yet"))
    box.activated.connect(lambda index: shelf.use(shelf.models[index]))
    shelf.models_changed.connect(list_models)
    list_models()
    return box
