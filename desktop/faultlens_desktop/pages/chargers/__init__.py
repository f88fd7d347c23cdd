"""The Chargers page."""
