"""A module per use case: a frozen spec, and a function of (spec, context)."""
