"""Monitoring: each asset's source is read, judged and stored on a thread of its own."""
