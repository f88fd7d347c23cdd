"""Backend jobs as Qt signals."""
