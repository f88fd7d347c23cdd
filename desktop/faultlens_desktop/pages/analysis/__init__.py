"""The Analysis page: the analyst's tools, on the selection."""
