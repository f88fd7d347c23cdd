"""Live sources. Each is a `Feed`."""
