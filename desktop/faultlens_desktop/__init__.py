"""The FaultLens desktop application."""
