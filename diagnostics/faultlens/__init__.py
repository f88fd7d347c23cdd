"""The FaultLens backend: readers, methods and jobs, with no user interface."""

__version__ = "0.5.0"
