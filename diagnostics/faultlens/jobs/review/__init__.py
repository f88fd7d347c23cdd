"""From unknown events to labels, and from labels to the next version of a model."""
