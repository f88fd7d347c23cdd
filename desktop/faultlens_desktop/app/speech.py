"""Making Qt speak the product's language."""

import os

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from faultlens.core.language import VARIABLE, language
from faultlens_resources import CHINESE_FONT


def speak_the_language(application: QApplication) -> None:
    # A change of the setting waits for the next start, in this window's workers too.
    os.environ[VARIABLE] = spoken = language()
    QFontDatabase.addApplicationFont(str(CHINESE_FONT))  # a bare Linux has none, even for names
    translator = QTranslator(application)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if spoken != "en" and translator.load(f"qtbase_{spoken}", folder):
        application.installTranslator(translator)
