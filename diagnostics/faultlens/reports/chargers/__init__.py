"""Charger forecasts in words, charts and files."""
