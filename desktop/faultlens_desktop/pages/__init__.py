"""A folder per workflow."""
