"""The default method: each class as a few signatures, and the ways in which they drift."""
