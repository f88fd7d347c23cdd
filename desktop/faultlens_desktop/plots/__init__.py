"""Every plot, and the only user of pyqtgraph."""

import PySide6.QtCore  # noqa: F401 (pyqtgraph uses whichever Qt binding is already imported)
