"""Forecasts for fleets of chargers, from files or from the workspace."""
