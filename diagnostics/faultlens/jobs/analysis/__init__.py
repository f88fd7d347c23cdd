"""The analyst's tools, each on a span of one signal."""
