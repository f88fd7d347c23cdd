"""The Models page: train, test, import and export."""
