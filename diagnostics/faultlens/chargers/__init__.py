"""Forecasting which chargers will fail."""
