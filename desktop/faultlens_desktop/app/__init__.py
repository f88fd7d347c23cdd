"""Start-up, the main window and its settings."""
