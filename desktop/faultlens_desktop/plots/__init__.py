"""Every plot, and the only user of pyqtgraph."""
