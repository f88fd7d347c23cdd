"""Installs what was built, as a plant would, and tries it."""
