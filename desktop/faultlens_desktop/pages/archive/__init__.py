"""The Archive page: look at a recording, mark it and scan it."""
