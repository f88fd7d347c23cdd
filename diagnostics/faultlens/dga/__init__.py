"""Diagnosing transformers from the gases dissolved in their oil."""
