"""The workspace: one SQLite database, which the app and headless monitors share."""
