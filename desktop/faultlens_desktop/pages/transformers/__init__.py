"""The Transformers page."""
